#include "projections/state/state.hpp"

namespace partylog {
namespace {

template <class Record, class Field>
Deadline field_of(const Record* record, Field field) {
  return record != nullptr ? record->*field : Deadline{};
}

const JoinRequest* request_in(const State& state, const Timeout& timeout) {
  const PartyRecord* party = state.parties.find(PartyId{timeout.id.value_or(0)});
  return party != nullptr && timeout.player ? party->request_of(*timeout.player) : nullptr;
}

bool can_hand_over(const Player& player) {
  return player.absence && player.party != nullptr && player.party->leader == player.id &&
         player.party->first_online() != nullptr;
}

}  // namespace

const PartyRecord* State::party_meant(std::optional<PartyId> id,
                                      const std::optional<PlayerId>& member) const {
  const PartyRecord* party = member ? player(*member).party : parties.find(id.value_or(PartyId{}));
  return party != nullptr && id.value_or(party->id) == party->id ? party : nullptr;
}

std::span<const PartyId> State::parties_asked_by(const PlayerId& player) const {
  const auto found = asked.empty() ? asked.end() : asked.find(player);
  return found == asked.end() ? std::span<const PartyId>{} : found->second;
}

bool State::lacks_a_player(const Entry& entry) const {
  return std::ranges::any_of(entry.tickets, [&](const TicketHolder& holder) {
    return player(holder.player).absence != nullptr;
  });
}

const LiveMatch* State::match_of(const Player& player) const {
  if (player.is_playing()) return matches.find(player.ticket->match);
  const Entry* entry = player.is_queued() ? entries.find(player.ticket->entry) : nullptr;
  return entry != nullptr && entry->confirm_by ? matches.find(entry->match) : nullptr;
}

std::optional<MatchView> State::match_as_seen_by(const Player& player) const {
  const LiveMatch* match = match_of(player);
  if (match == nullptr) return std::nullopt;
  MatchView view{.id = match->id,
                 .queue = match->queue,
                 .state = match->state,
                 .region = match->region,
                 .data = match->data,
                 .ends_at = match->ends_at,
                 .token = player.ticket->token};
  view.teams.resize(static_cast<std::size_t>(match->teams));
  for (std::vector<PlayerId>& team : view.teams)
    team.reserve(match->seats.size() / view.teams.size());
  const bool is_playing = match->state == MatchState::playing;
  for (const Seat& seat : match->seats) {
    const bool is_shown = is_playing || seat.entry == player.ticket->entry;
    view.teams[static_cast<std::size_t>(seat.team)].push_back(is_shown ? seat.player : PlayerId{});
    view.confirmed += seat.confirmed ? 1 : 0;
    view.has_confirmed = view.has_confirmed || (seat.confirmed && seat.player == player.id);
  }
  return view;
}

PendingInvite State::shown(const PendingInvite& invite) const {
  PendingInvite shown = invite;
  if (const Party* party = destination(invite)) shown.party = party->id;
  return shown;
}

const PartyRecord* State::destination(const PendingInvite& invite) const {
  return invite.party ? parties.find(*invite.party) : player(invite.from).party;
}

Deadline State::deadline(const Timeout& timeout) const {
  const std::int64_t id = timeout.id.value_or(0);
  switch (timeout.timer) {
    case TimerKind::invite: return field_of(invites.find(InviteId{id}), &PendingInvite::expires_at);
    case TimerKind::code: return field_of(codes.find(CodeId{id}), &JoinCode::expires_at);
    case TimerKind::entry: {
      const Entry* entry = entries.find(EntryId{id});
      return entry != nullptr ? deadline_of(*entry) : Deadline{};
    }
    case TimerKind::handoff: return field_of(tickets.find(TicketId{id}), &Ticket::handoff_until);
    case TimerKind::abandonment: {
      const PartyRecord* party = parties.find(PartyId{id});
      return party != nullptr ? party->abandon_at() : Deadline{};
    }
    case TimerKind::grace:
      return field_of(player(timeout.player.value_or(PlayerId{})).absence.get(), &Absence::gone_at);
    case TimerKind::request: return field_of(request_in(*this, timeout), &JoinRequest::expires_at);
    case TimerKind::ready_check:
      return field_of(parties.find(PartyId{id}), &Party::ready_check_ends_at);
    case TimerKind::lead: return hand_over_of(player(timeout.player.value_or(PlayerId{})));
    case TimerKind::suspension:
      return field_of(suspensions.find(timeout.player.value_or(PlayerId{})), &Suspension::until);
    case TimerKind::heartbeat: break;
  }
  return {};
}

bool State::has_subject(const Timeout& timeout) const {
  const std::int64_t id = timeout.id.value_or(0);
  const Player& subject = player(timeout.player.value_or(PlayerId{}));
  switch (timeout.timer) {
    case TimerKind::invite: return invites.find(InviteId{id}) != nullptr;
    case TimerKind::code: return codes.find(CodeId{id}) != nullptr;
    case TimerKind::entry: return entries.find(EntryId{id}) != nullptr;
    case TimerKind::handoff: {
      const Ticket* ticket = tickets.find(TicketId{id});
      return ticket != nullptr && ticket->state == TicketState::matched;
    }
    case TimerKind::grace: return subject.absence != nullptr;
    case TimerKind::heartbeat: return subject.party != nullptr && !subject.is_playing();
    case TimerKind::abandonment: {
      const Party* party = parties.find(PartyId{id});
      return party != nullptr && std::ranges::none_of(party->members, &Member::online);
    }
    case TimerKind::request: return request_in(*this, timeout) != nullptr;
    case TimerKind::suspension:
    case TimerKind::ready_check: return deadline(timeout).has_value();
    case TimerKind::lead: return can_hand_over(subject);
  }
  return false;
}

std::size_t State::size() const {
  return players.size() + parties.size() + invites.size() + codes.size() + entries.size() +
         tickets.size() + matches.size() + profiles.size() + player_misses.size() +
         source_misses.size() + cooldowns.size() + suspensions.size() + format_1_receipts.size();
}

Made made_by(const Commit& commit) {
  Made made;
  for (const Event& event : commit.events) {
    if (const auto* invited = event.as<Invited>()) made.invite = invited->invite;
    if (const auto* renewed = event.as<InviteRenewed>()) made.invite = renewed->invite;
    if (const auto* created = event.as<CodeCreated>()) made.code_id = created->code_id;
    if (const auto* queued = event.as<Queued>()) {
      made.entry = queued->entry;
      for (const auto& [ticket, player] : queued->tickets) {
        if (player == commit.request.actor) made.ticket = ticket;
      }
    }
  }
  return made;
}

std::shared_ptr<const Properties> queued_properties(const Entry& entry, const PlayerId& player,
                                                    const Party* party) {
  return party != nullptr ? party->member(player)->properties : entry.properties;
}

std::optional<Finder::Keys> finder_keys_of(const PartyRecord& party, const Rules& rules) {
  const bool is_public = party.access != PartyAccess::invite && party.access != PartyAccess::locked;
  if (!party.listed || !is_public || party.state != PartyState::idle ||
      party.first_online() == nullptr)
    return std::nullopt;
  const std::size_t taken =
      party.members.size() + (rules.invites_hold_seats ? party.invites.size() : 0);
  return Finder::Keys{std::max(party.max_size - static_cast<int>(taken), 0),
                      party.access == PartyAccess::open, party.tags};
}

Deadline hand_over_of(const Player& player) {
  return can_hand_over(player) ? player.absence->hand_over_at : Deadline{};
}

Deadline abandonment_of(const State& state, const Party& party) {
  if (std::ranges::any_of(party.members, &Member::online)) return {};
  Deadline latest;
  for (const Member& member : party.members) {
    const Deadline own = field_of(state.player(member.id).absence.get(), &Absence::abandon_at);
    if (!own) return {};
    latest = std::max(latest, own);
  }
  return latest;
}

}  // namespace partylog
