#include "engine/decide/commands.hpp"
#include "engine/decide/steps.hpp"

namespace partylog {

Verdict decide(Draft& draft, const Create& command) {
  if (auto refusal = draft.check_preconditions(Role::anyone)) return refusal;
  if (draft.party != nullptr) return refuse(Reason::already_in_party);
  if (draft.self.is_queued_alone()) return refuse(Reason::ticket_already_active);
  if (auto refusal = check_room({}, command.data)) return refusal;
  if (auto refusal = check_room({}, command.tags)) return refusal;
  const PartyId id = create_party(draft, {.player = draft.actor, .own_max_size = command.max_size});
  if (command.settings) draft.emit(SettingsChanged{shared(command.settings)}, id);
  if (command.access || command.listed)
    draft.emit(Configured{command.access, command.listed ? std::optional{true} : std::nullopt}, id);
  if (!command.data.empty() || !command.tags.empty())
    draft.emit(DataChanged{command.data, command.tags}, id);
  return accepted;
}

Verdict decide(Draft& draft, const Leave& /*command*/) {
  if (auto refusal = draft.check_preconditions(Role::member, Phase::unfrozen)) return refusal;
  depart(draft, *draft.party, draft.actor, Departure::left);
  return accepted;
}

Verdict decide(Draft& draft, const Kick& command) {
  if (auto refusal = draft.check_preconditions(Role::leader, Phase::unfrozen)) return refusal;
  if (command.target == draft.actor) return refuse(Reason::not_leader);
  if (!draft.party->has(command.target)) return refuse(Reason::not_member);
  depart(draft, *draft.party, Kicked{command.target, draft.actor});
  return accepted;
}

Verdict decide(Draft& draft, const Promote& command) {
  if (auto refusal = draft.check_preconditions(Role::leader, Phase::unfrozen)) return refusal;
  if (!draft.rules.allow_promote) return refuse(Reason::not_allowed);
  if (!draft.party->has(command.target)) return refuse(Reason::not_member);
  if (command.target != draft.actor) {
    draft.emit(Promoted{command.target, Succession::chosen}, draft.party->id);
  }
  return accepted;
}

Verdict decide(Draft& draft, const Disband& /*command*/) {
  if (auto refusal = draft.check_preconditions(Role::leader, Phase::unfrozen)) return refusal;
  close(draft, *draft.party);
  return accepted;
}

}  // namespace partylog
