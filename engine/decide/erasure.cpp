#include "engine/decide/commands.hpp"
#include "engine/decide/steps.hpp"

namespace partylog {

Verdict decide(Draft& draft, const Erase& command) {
  draft.emit(ErasureRequested{command.players});
  return accepted;
}

Verdict decide(Draft& draft, const Evict& command) {
  const Player* player = draft.state.players.find(command.player);
  if (player == nullptr) return accepted;
  for (const std::string& session : player->sessions.all())
    draft.emit(Disconnected{player->id, session});
  if (player->is_playing()) {
    leave_match(draft, *player);
  } else if (player->ticket != nullptr && !player->is_queued()) {
    draft.emit(HandoffEnded{player->ticket->id, player->id, HandoffEnd::expired});
  }
  remove_offline_player(draft, *player, Departure::removed);
  return accepted;
}

Verdict decide(Draft& draft, const Forget& command) {
  draft.emit(Forgotten{command.through});
  return accepted;
}

Verdict decide(Draft& draft, const FinishErasure& command) {
  draft.emit(ErasureFinished{command.through});
  return accepted;
}

}  // namespace partylog
