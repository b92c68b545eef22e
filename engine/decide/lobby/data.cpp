#include <partylog/log/limits.hpp>

#include "engine/decide/commands.hpp"
#include "engine/decide/steps.hpp"
#include "projections/state/text_map.hpp"

namespace partylog {
namespace {

Verdict check_size(const std::shared_ptr<const TextMap>& map) {
  return or_empty(map).size() > limits::data_keys ? refuse(Reason::too_much_data) : accepted;
}

}  // namespace

Verdict check_room(const std::shared_ptr<const TextMap>& map, const TextMap& changes) {
  return check_size(patched(map, changes));
}

Verdict decide(Draft& draft, const SetData& command) {
  if (auto refusal = draft.check_preconditions(Role::leader)) return refusal;
  const Party& party = *draft.party;
  const auto data = patched(party.data, command.data);
  const auto tags = patched(party.tags, command.tags);
  if (auto refusal = check_size(data)) return refusal;
  if (auto refusal = check_size(tags)) return refusal;
  const bool changes = data != party.data || tags != party.tags;
  const bool clears_readiness = changes && !draft.party->is_busy() && !command.keep_ready;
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

Verdict decide(Draft& draft, const SetHostData& command) {
  const Party* party = draft.state.parties.find(command.party);
  if (party == nullptr) return refuse(Reason::party_not_found);
  if (auto refusal = draft.check_version(party)) return refusal;
  if (auto refusal = check_room(party->host_data, command.data)) return refusal;
  draft.emit(DataChanged{.host_data = command.data}, party->id);
  return accepted;
}

Verdict decide(Draft& draft, const SetHostMemberData& command) {
  const Party* party = draft.state.player(command.target).party;
  if (auto refusal = draft.check_target(party)) return refusal;
  if (auto refusal = check_room(party->member(command.target)->host_data, command.data))
    return refusal;
  draft.emit(MemberDataChanged{.player = command.target, .host_data = command.data}, party->id);
  return accepted;
}

}  // namespace partylog
