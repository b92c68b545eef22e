#include <partylog/log/limits.hpp>

#include "engine/decide/commands.hpp"
#include "engine/decide/steps.hpp"
#include "projections/state/text_map.hpp"

namespace partylog {

Verdict check_room(const std::shared_ptr<const TextMap>& map, const TextMap& changes) {
  return or_empty(patched(map, changes)).size() > limits::data_keys ? refuse(Reason::too_much_data)
                                                                    : accepted;
}

Verdict decide(Draft& draft, const SetData& command) {
  if (auto refusal = draft.check_preconditions(Role::leader)) return refusal;
  const Party& party = *draft.party;
  if (auto refusal = check_room(party.data, command.data)) return refusal;
  if (auto refusal = check_room(party.tags, command.tags)) return refusal;
  const bool changes = patched(party.data, command.data) != party.data ||
                       patched(party.tags, command.tags) != party.tags;
  const bool clears_readiness = changes && party.state == PartyState::idle && !command.keep_ready;
  draft.emit(DataChanged{command.data, command.tags, clears_readiness}, party.id);
  return accepted;
}

Verdict decide(Draft& draft, const SetMemberData& command) {
  if (auto refusal = draft.check_preconditions(Role::member)) return refusal;
  if (auto refusal = check_room(draft.party->member(draft.actor)->data, command.data))
    return refusal;
  draft.emit(MemberDataChanged{draft.actor, command.data}, draft.party->id);
  return accepted;
}

}  // namespace partylog
