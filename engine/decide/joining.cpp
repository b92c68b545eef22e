#include "engine/decide/steps.hpp"

namespace partylog {
namespace {

/// Ends the invites between the actor and the party that they are joining.
void supersede_invites(Draft& draft, const PartyRecord* party, const PlayerId& founder) {
  const auto is_inside = [&](const PlayerId& player) {
    return party != nullptr ? party->has(player) : player == founder;
  };
  for (const PendingInvite* invite : draft.self.received) {
    if (invite->party ? invite->party == id_of(party) : is_inside(invite->from)) {
      draft.end_invite(*invite, InviteEnd::superseded);
    }
  }
  for (const PendingInvite* invite : draft.self.sent) {
    if (!invite->party && is_inside(invite->to)) draft.end_invite(*invite, InviteEnd::superseded);
  }
}

}  // namespace

int seats_taken(const Draft& draft, const PartyRecord& party, const PlayerId& player) {
  auto seats = std::ssize(party.members);
  if (draft.rules.invites_hold_seats) {
    seats +=
        std::ssize(party.invites) - std::ranges::count(party.invites, player, &PendingInvite::to);
  }
  return static_cast<int>(seats);
}

Verdict check_joining(const Draft& draft, const PartyRecord* party, const PlayerId& founder) {
  if (auto refusal = draft.check_phase(party, Phase::idle)) return refusal;
  if (auto refusal = draft.check_phase(draft.party, Phase::unfrozen)) return refusal;
  if (party != nullptr && seats_taken(draft, *party, draft.actor) >= draft.limit_of(*party)) {
    return refuse(Reason::party_full);
  }
  if (draft.party != nullptr && (!draft.rules.accept_moves || draft.party == party)) {
    return refuse(Reason::already_in_party);
  }
  if (draft.self.is_queued_alone() || draft.state.player(founder).is_queued_alone()) {
    return refuse(Reason::ticket_already_active);
  }
  return accepted;
}

void join(Draft& draft, const PartyRecord* party, const PlayerId& founder) {
  supersede_invites(draft, party, founder);
  if (draft.party != nullptr) depart(draft, *draft.party, draft.actor, Departure::moved);
  if (party == nullptr) {
    draft.emit(Joined{draft.actor}, create_party(draft, {.player = founder}));
    return;
  }
  draft.emit(Joined{draft.actor}, party->id);
  if (const Suggestion* suggestion = party->suggestion_of(draft.actor)) {
    draft.emit(SuggestionEnded{draft.actor, suggestion->by, SuggestionEnd::joined}, party->id);
  }
}

PartyId create_party(Draft& draft, Created created) {
  const PartyId id = draft.state.last.party + 1;
  created.max_size = size_limit(created.own_max_size, draft.rules);
  draft.emit(std::move(created), id);
  return id;
}

}  // namespace partylog
