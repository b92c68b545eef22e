#include "engine/decide/commands.hpp"
#include "engine/decide/steps.hpp"
#include "projections/erasure/eraser.hpp"
#include "projections/state/text_map.hpp"

namespace partylog {
namespace {

/// The changes that remove what is personal from `map`.
TextMap removals_from(const std::shared_ptr<const TextMap>& map, const Eraser& eraser) {
  TextMap removals;
  for (const auto& [key, value] : or_empty(map)) {
    if (eraser.is_personal(key) || eraser.is_personal(value)) removals[key] = "";
  }
  return removals;
}

void remove_personal_data(Draft& draft, const Party& party, const Eraser& eraser) {
  DataChanged changed{removals_from(party.data, eraser), removals_from(party.tags, eraser)};
  if (!changed.data.empty() || !changed.tags.empty()) draft.emit(std::move(changed), party.id);
  for (const Member& member : party.members) {
    if (TextMap removals = removals_from(member.data, eraser); !removals.empty())
      draft.emit(MemberDataChanged{member.id, std::move(removals)}, party.id);
  }
}

}  // namespace

Verdict decide(Draft& draft, const Erase& command) {
  draft.emit(ErasureRequested{command.players});
  return accepted;
}

Verdict decide(Draft& draft, const Evict& command) {
  const Player* player = draft.state.players.find(command.player);
  if (player == nullptr) return accepted;
  for (const std::string& session : player->sessions.all())
    draft.emit(Disconnected{player->id, session});
  if (player->ticket != nullptr && !player->is_queued())
    draft.emit(HandoffEnded{player->ticket->id, player->id, HandoffEnd::expired});
  remove_offline_player(draft, *player, Departure::removed);
  return accepted;
}

Verdict decide(Draft& draft, const Forget& command) {
  const Eraser eraser{command};
  std::vector<const Party*> with_data;
  draft.state.parties.for_each([&](const Party& party) {
    const auto has_data = [](const Member& member) { return member.data != nullptr; };
    if (party.data || party.tags || std::ranges::any_of(party.members, has_data))
      with_data.push_back(&party);
  });
  std::ranges::sort(with_data, {}, &Party::id);
  for (const Party* party : with_data) remove_personal_data(draft, *party, eraser);
  draft.emit(Forgotten{command.through});
  return accepted;
}

Verdict decide(Draft& draft, const FinishErasure& command) {
  draft.emit(ErasureFinished{command.through});
  return accepted;
}

}  // namespace partylog
