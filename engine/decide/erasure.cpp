#include "engine/decide/commands.hpp"
#include "engine/decide/steps.hpp"

namespace partylog {

Verdict decide(Draft& draft, const Erase& command) {
  draft.emit(ErasureRequested{command.players});
  return accepted;
}

Verdict decide(Draft& draft, const Evict& command) {
  evict(draft, command.player);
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
