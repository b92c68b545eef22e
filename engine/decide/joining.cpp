#include "engine/decide/joining.hpp"

#include "engine/decide/steps.hpp"

namespace partylog {
namespace {

using Players = std::span<const PlayerId* const>;

/// For `check_on_entry`: asks about each of `joiners` with each of `members`, both ways.
bool vetoes_any_pair(Draft& draft, Players joiners, const std::vector<Member>& members) {
  std::vector<PlayerPair> pairs;
  pairs.reserve(2 * joiners.size() * members.size());
  for (const PlayerId* joiner : joiners) {
    for (const Member& member : members) {
      pairs.push_back({member.id, *joiner});
      pairs.push_back({*joiner, member.id});
    }
  }
  return draft.ask(&RecordedFacts::veto, &Oracle::veto_any, pairs);
}

/// For players who come without the consent of a member.
bool vetoes_uninvited(Draft& draft, Players joiners, const PartyRecord& party) {
  if (draft.rules.check_on_entry) return vetoes_any_pair(draft, joiners, party.members);
  return std::ranges::any_of(joiners, [&](const PlayerId* joiner) {
    return draft.ask(&RecordedFacts::veto, &Oracle::veto, party.leader, *joiner);
  });
}

}  // namespace

Joining::Joining(Draft& draft, const JoinAttempt& attempt)
    : draft_(draft),
      attempt_(attempt),
      old_party_(attempt.joiner == draft.actor ? draft.party
                                               : draft.state.player(attempt.joiner).party),
      merges_(attempt.with_party && old_party_ != nullptr) {
  if (merges_) {
    for (const Member& member : old_party_->members) movers_.push_back(&member.id);
  } else {
    movers_.push_back(&attempt.joiner);
  }
}

Verdict Joining::check() const {
  const PartyRecord* party = attempt_.party;
  if (merges_ && old_party_->leader != attempt_.joiner) return refuse(Reason::not_leader);
  for (const PlayerId* mover : movers_) {
    if (party != nullptr && party->has_banned(*mover)) return refuse(Reason::banned);
  }
  if (auto refusal = check_access()) return refusal;
  if (is_vetoed()) return refuse(Reason::vetoed);
  if (auto refusal = draft_.check_phase(party, Phase::idle)) return refusal;
  if (auto refusal = draft_.check_phase(old_party_, merges_ ? Phase::idle : Phase::unfrozen))
    return refusal;
  if (auto refusal = check_room()) return refusal;
  if (old_party_ != nullptr && (old_party_ == party || !(merges_ || draft_.rules.accept_moves)))
    return refuse(Reason::already_in_party);
  if (draft_.state.player(attempt_.joiner).is_queued_alone() ||
      (party == nullptr && draft_.state.player(attempt_.contact).is_queued_alone())) {
    return refuse(Reason::ticket_already_active);
  }
  return accepted;
}

Verdict Joining::check_access() const {
  if (attempt_.party == nullptr) return accepted;
  const bool is_entering = attempt_.way == WayIn::entering || attempt_.way == WayIn::search;
  switch (attempt_.party->access) {
    case PartyAccess::invite: return is_entering ? refuse(Reason::party_private) : accepted;
    case PartyAccess::request: return is_entering ? refuse(Reason::approval_needed) : accepted;
    case PartyAccess::friends:
      return is_entering && !draft_.ask(&RecordedFacts::friends, &Oracle::friends, attempt_.joiner,
                                        attempt_.contact)
                 ? refuse(Reason::not_friends)
                 : accepted;
    case PartyAccess::open: return accepted;
    case PartyAccess::locked: break;
  }
  return refuse(Reason::party_locked);
}

bool Joining::is_vetoed() const {
  const Players movers{movers_.data(), movers_.size()};
  if (attempt_.way == WayIn::code || attempt_.way == WayIn::entering)
    return vetoes_uninvited(draft_, movers, *attempt_.party);
  if (attempt_.way == WayIn::search || !draft_.rules.check_on_entry) return false;
  return attempt_.party != nullptr ? vetoes_any_pair(draft_, movers, attempt_.party->members)
                                   : vetoes_any_pair(draft_, movers, {{.id = attempt_.contact}});
}

Verdict Joining::check_room() const {
  const PartyRecord* party = attempt_.party;
  const int free =
      party != nullptr
          ? draft_.limit_of(*party) - seats_taken(draft_, *party, {movers_.data(), movers_.size()})
          : draft_.rules.max_size - 1;
  return std::ssize(movers_) > free ? refuse(Reason::party_full) : accepted;
}

bool Joining::is_inside(const PlayerId& player) const {
  return attempt_.party != nullptr ? attempt_.party->has(player) : player == attempt_.contact;
}

/// Ends the invites between `mover` and the party that they are joining.
void Joining::supersede_invites(const Player& mover) const {
  for (const PendingInvite* invite : mover.received) {
    if (invite->party ? invite->party == id_of(attempt_.party) : is_inside(invite->from))
      draft_.end_invite(*invite, InviteEnd::superseded);
  }
  for (const PendingInvite* invite : mover.sent) {
    if (!invite->party && is_inside(invite->to)) draft_.end_invite(*invite, InviteEnd::superseded);
  }
}

void Joining::join() const {
  const PartyRecord* party = attempt_.party;
  for (const PlayerId* mover : movers_) {
    supersede_invites(draft_.state.player(*mover));
    draft_.end_requests_of(*mover, RequestEnd::superseded);
  }
  if (merges_) {
    close_for_merge(draft_, *old_party_);
  } else if (old_party_ != nullptr) {
    depart(draft_, *old_party_, attempt_.joiner, Departure::moved);
  }
  const PartyId id =
      party != nullptr ? party->id : create_party(draft_, {.player = attempt_.contact});
  for (const PlayerId* mover : movers_) {
    draft_.emit(Joined{*mover}, id);
    if (const Suggestion* suggestion = party != nullptr ? party->suggestion_of(*mover) : nullptr)
      draft_.emit(SuggestionEnded{*mover, suggestion->by, SuggestionEnd::joined}, id);
  }
}

int seats_taken(const Draft& draft, const PartyRecord& party, Players players) {
  auto seats = std::ssize(party.members);
  if (draft.rules.invites_hold_seats) {
    seats += std::ranges::count_if(party.invites, [&](const PendingInvite* invite) {
      return std::ranges::none_of(players,
                                  [&](const PlayerId* player) { return *player == invite->to; });
    });
  }
  return static_cast<int>(seats);
}

bool is_full_for(const Draft& draft, const PartyRecord& party, const PlayerId& player) {
  return seats_taken(draft, party, std::array{&player}) >= draft.limit_of(party);
}

Verdict check_admissible(const PartyRecord* party, const PlayerId& player) {
  if (party == nullptr) return accepted;
  if (party->has_banned(player)) return refuse(Reason::banned);
  return party->access == PartyAccess::locked ? refuse(Reason::party_locked) : accepted;
}

bool vetoes_actor(Draft& draft, const PartyRecord& party) {
  return vetoes_uninvited(draft, std::array{&draft.actor}, party);
}

PartyId create_party(Draft& draft, Created created) {
  const PartyId id = draft.state.last.party + 1;
  draft.end_requests_of(created.player, RequestEnd::superseded);
  created.max_size = size_limit(created.own_max_size, draft.rules);
  draft.emit(std::move(created), id);
  return id;
}

}  // namespace partylog
