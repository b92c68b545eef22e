#include <partylog/engine/configuration.hpp>

#include "engine/decide/commands.hpp"
#include "engine/decide/steps.hpp"

namespace partylog {
namespace {

/// An operator may name the party and version that they were looking at.
Verdict check_target(const Draft& draft, const PartyRecord* party) {
  const auto& named = draft.request.party;
  if (named && draft.state.parties.find(*named) == nullptr) return refuse(Reason::party_not_found);
  if (party == nullptr || (named && named != party->id)) return refuse(Reason::not_member);
  return draft.check_version(party);
}

}  // namespace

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
  if (auto refusal = check_target(draft, party)) return refusal;
  depart(draft, *party, command.target, Departure::removed);
  if (party->code != nullptr && !draft.has_emitted<Disbanded>(party->id))
    draft.emit(CodeBarred{party->code->id, command.target}, party->id);
  return accepted;
}

Verdict decide(Draft& draft, const ForcePromote& command) {
  const PartyRecord* party = draft.state.player(command.target).party;
  if (auto refusal = check_target(draft, party)) return refusal;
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

}  // namespace partylog
