#include <partylog/engine/configuration.hpp>

#include "engine/decide/commands.hpp"
#include "engine/decide/steps.hpp"

namespace partylog {

Verdict decide(Draft& draft, const SetRules& command) {
  const Rules rules = with_changes(draft.rules, command.rules);
  draft.emit(RulesChanged{rules});
  if ((rules.offline_grace == never) != (draft.rules.offline_grace == never)) {
    draft.emit(GraceReset{after(draft.now, rules.offline_grace)});
  }
  return accepted;
}

Verdict decide(Draft& draft, const ForceRemove& command) {
  const PartyRecord* party = draft.state.player(command.target).party;
  if (auto refusal = draft.check_target(party)) return refusal;
  depart(draft, *party, command.target, Departure::removed);
  if (party->code != nullptr && !draft.has_emitted<Disbanded>(party->id))
    draft.emit(CodeBarred{party->code->id, command.target}, party->id);
  return accepted;
}

Verdict decide(Draft& draft, const ForcePromote& command) {
  const PartyRecord* party = draft.state.player(command.target).party;
  if (auto refusal = draft.check_target(party)) return refusal;
  if (party->leader != command.target)
    draft.emit(Promoted{command.target, Succession::chosen}, party->id);
  return accepted;
}

Verdict decide(Draft& draft, const ForceDisband& command) {
  const PartyRecord* party = draft.state.parties.find(command.party);
  if (party == nullptr) return refuse(Reason::party_not_found);
  if (auto refusal = draft.check_version(party)) return refusal;
  close(draft, *party);
  return accepted;
}

Verdict decide(Draft& draft, const Suspend& command) {
  draft.emit(Suspended{command.target, after(draft.now, command.ttl.value_or(never))});
  evict(draft, command.target);
  return accepted;
}

Verdict decide(Draft& draft, const Unsuspend& command) {
  if (draft.state.suspensions.find(command.target) == nullptr) return refuse(Reason::not_suspended);
  draft.emit(Unsuspended{command.target, SuspensionEnd::lifted});
  return accepted;
}

}  // namespace partylog
