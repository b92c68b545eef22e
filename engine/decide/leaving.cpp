#include "engine/decide/steps.hpp"

namespace partylog {
namespace {

void end_holdings(Draft& draft, const PartyRecord& party) {
  for (const PendingInvite* invite : party.invites)
    draft.end_invite(*invite, InviteEnd::party_closed);
  if (party.code != nullptr) draft.emit(CodeEnded{party.code->id, CodeEnd::party_closed}, party.id);
  if (party.entry) end_entry(draft, *party.entry, QueueEnd::party_closed);
  for (const JoinRequest& request : party.requests)
    draft.end_request(party, request.player, RequestEnd::party_closed);
  end_ready_check(draft, party, ReadyCheckEnd::cancelled);
}

/// Removes every member except `departed`, who has already left.
void dissolve(Draft& draft, const PartyRecord& party, const PlayerId& departed) {
  for (const Member& member : party.members) {
    if (member.id == departed) continue;
    for (const PendingInvite* invite : draft.state.player(member.id).sent) {
      if (!invite->party) draft.end_invite(*invite, InviteEnd::party_closed);
    }
    draft.emit_departure(Left{member.id, Departure::party_closed}, party.id);
  }
  draft.emit(Disbanded{}, party.id);
}

const PlayerId& heir_of(const Party& party) {
  return std::ranges::min_element(party.members, {},
                                  [&](const Member& member) {
                                    return std::pair{member.id == party.leader, !member.online};
                                  })
      ->id;
}

void remove_member(Draft& draft, const PartyRecord& party, const auto& departure) {
  const PlayerId& player = departure.player;
  const bool led = player == party.leader;
  if (party.members.size() == 1 || (led && draft.rules.leader_leaves == LeaderLeaves::close)) {
    end_holdings(draft, party);
    draft.emit_departure(departure, party.id);
    dissolve(draft, party, player);
    return;
  }
  if (party.is_busy()) return_to_idle(draft, party, QueueEnd::member_left, {player});
  draft.emit_departure(departure, party.id);
  for (const Suggestion& suggestion : party.suggested) {
    if (suggestion.by != player) continue;
    draft.emit(SuggestionEnded{suggestion.player, player, SuggestionEnd::suggester_left}, party.id);
  }
  if (led) draft.emit(Promoted{heir_of(party), Succession::inherited}, party.id);
}

bool is_stranded(const Draft& draft, const PartyRecord& party) {
  const auto has_ended = [&](const PendingInvite* invite) { return draft.has_ended(*invite); };
  return party.provisional && !party.is_busy() && std::ranges::all_of(party.invites, has_ended) &&
         !draft.has_emitted<Joined>(party.id) && !draft.has_emitted<Disbanded>(party.id);
}

}  // namespace

void depart(Draft& draft, const PartyRecord& party, const PlayerId& player, Departure cause) {
  remove_member(draft, party, Left{player, cause});
}

void depart(Draft& draft, const PartyRecord& party, const Kicked& kicked) {
  remove_member(draft, party, kicked);
}

void close(Draft& draft, const PartyRecord& party) {
  end_holdings(draft, party);
  dissolve(draft, party, {});
}

void close_for_merge(Draft& draft, const PartyRecord& party) {
  end_holdings(draft, party);
  for (const Member& member : party.members)
    draft.emit_departure(Left{member.id, Departure::merged}, party.id);
  draft.emit(Disbanded{}, party.id);
}

void close_unjoined_parties(Draft& draft) {
  // By index, since closing adds events.
  const std::size_t count = draft.events().size();
  for (std::size_t index = 0; index < count; ++index) {
    const Event& event = draft.events()[index];
    if (!event.party || event.as<InviteEnded>() == nullptr) continue;
    const PartyRecord& party = *draft.state.parties.find(*event.party);
    if (is_stranded(draft, party)) close(draft, party);
  }
}

void remove_offline_player(Draft& draft, const Player& player, Departure cause) {
  for (const PendingInvite* invite : player.sent) draft.end_invite(*invite, InviteEnd::player_gone);
  for (const PendingInvite* invite : player.received)
    draft.end_invite(*invite, InviteEnd::player_gone);
  draft.end_requests_of(player.id, RequestEnd::player_gone);
  if (player.party != nullptr) depart(draft, *player.party, player.id, cause);
  if (player.is_queued_alone()) end_entry(draft, player.ticket->entry, QueueEnd::player_gone);
  draft.emit(Gone{player.id});
}

void evict(Draft& draft, const PlayerId& id) {
  const Player* player = draft.state.players.find(id);
  if (player == nullptr) return;
  for (const std::string& session : player->sessions.all())
    draft.emit(Disconnected{player->id, session});
  if (player->is_playing()) {
    leave_match(draft, *player);
  } else if (player->ticket != nullptr && !player->is_queued()) {
    draft.emit(HandoffEnded{player->ticket->id, player->id, HandoffEnd::expired});
  }
  remove_offline_player(draft, *player, Departure::removed);
}

}  // namespace partylog
