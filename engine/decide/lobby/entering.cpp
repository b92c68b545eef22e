// Coming into a party without an invite or a code.

#include <partylog/log/limits.hpp>

#include "engine/decide/commands.hpp"
#include "engine/decide/joining.hpp"
#include "engine/decide/steps.hpp"

namespace partylog {

Verdict decide(Draft& draft, const Enter& command) {
  const PartyRecord* party = draft.state.party_meant(command.party, command.player);
  if (party == nullptr) return refuse(Reason::party_not_found);
  if (party == draft.party) return refuse(Reason::already_member);
  const PlayerId& contact = command.player ? *command.player : party->leader;
  const Joining joining{draft, {WayIn::entering, draft.actor, party, contact, command.with_party}};
  if (auto refusal = joining.check()) return refusal;
  // Last, so that a player who cannot get in cannot probe for the version.
  if (auto refusal = draft.check_version(party)) return refusal;
  joining.join();
  return accepted;
}

Verdict decide(Draft& draft, const AskToJoin& command) {
  const PartyRecord* party = draft.state.party_meant(command.party, command.player);
  if (party == nullptr) return refuse(Reason::party_not_found);
  if (party == draft.party) return refuse(Reason::already_member);
  if (command.with_party && draft.party != nullptr && draft.party->leader != draft.actor)
    return refuse(Reason::not_leader);
  if (auto refusal = check_admissible(party, draft.actor)) return refusal;
  if (party->access == PartyAccess::invite) return refuse(Reason::party_private);
  if (auto refusal = check_cooldown(draft, {.player = draft.actor, .party = party->id}))
    return refusal;
  if (party->request_of(draft.actor) != nullptr) return refuse(Reason::already_asked);
  if (vetoes_actor(draft, *party)) return refuse(Reason::vetoed);
  if (is_full_for(draft, *party, draft.actor)) return refuse(Reason::party_full);
  if (party->requests.size() >= limits::join_requests_per_party ||
      draft.state.parties_asked_by(draft.actor).size() >= limits::join_requests_per_player) {
    return refuse(Reason::too_many_requests);
  }
  if (auto refusal = draft.check_version(party)) return refusal;
  draft.emit(
      JoinRequested{draft.actor, command.with_party, after(draft.now, draft.rules.invite_ttl)},
      party->id);
  return accepted;
}

Verdict decide(Draft& draft, const QuickJoin& command) {
  const bool is_free = draft.party == nullptr && !draft.self.is_queued_alone();
  const std::optional<PartyId> found =
      is_free && !draft.check_preconditions(Role::anyone)
          ? draft.ask(&RecordedFacts::found, &Oracle::open_party, command.tags)
          : std::nullopt;
  // Under other rules than it was found by, it may be gone or full.
  if (const PartyRecord* party = draft.state.parties.find(found.value_or(PartyId{}))) {
    const Joining joining{draft, {WayIn::search, draft.actor, party, party->leader}};
    if (!joining.check()) {
      joining.join();
      return accepted;
    }
  }
  return decide(draft, Create{.access = PartyAccess::open, .listed = true, .tags = command.tags});
}

Verdict decide(Draft& draft, const Approve& command) {
  if (auto refusal = draft.check_preconditions(Role::leader)) return refusal;
  const JoinRequest* request = draft.party->request_of(command.target);
  if (request == nullptr) return refuse(Reason::no_request);
  const Joining joining{
      draft, {WayIn::approval, command.target, draft.party, draft.actor, request->with_party}};
  if (auto refusal = joining.check()) return refusal;
  draft.end_request(*draft.party, command.target, RequestEnd::approved);
  joining.join();
  return accepted;
}

Verdict decide(Draft& draft, const Reject& command) {
  if (auto refusal = draft.check_preconditions(Role::leader)) return refusal;
  if (draft.party->request_of(command.target) == nullptr) return refuse(Reason::no_request);
  draft.end_request(*draft.party, command.target, RequestEnd::rejected);
  start_cooldown(draft, {.player = command.target, .party = draft.party->id});
  return accepted;
}

Verdict decide(Draft& draft, const Withdraw& command) {
  const PartyRecord* party = draft.state.parties.find(command.party);
  if (party == nullptr || party->request_of(draft.actor) == nullptr)
    return refuse(Reason::no_request);
  if (auto refusal = draft.check_version(party)) return refusal;
  draft.end_request(*party, draft.actor, RequestEnd::withdrawn);
  return accepted;
}

}  // namespace partylog
