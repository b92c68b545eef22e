#include "engine/validation.hpp"
#include "log/store/opening.hpp"
#include "replay/copy/new_log.hpp"
#include "replay/history/dry_runs.hpp"
#include "replay/history/empty_history.hpp"

namespace partylog {

Copy backup(Log& log, const Location& destination, const Moment& until, const Progress& progress) {
  const auto stage_it = [&] { return stage(destination); };
  return NewLog::copy_of(log, stage_it, until, progress).publish(progress);
}

ErasedCopy erase(Log& log, const Location& destination, const std::vector<PlayerId>& players,
                 const std::string& origin, const Progress& progress) {
  // Refuse what can be refused before the long work.
  const State none;
  validate({.command = Erase{players}, .origin = origin}, none);
  stage(destination);
  if (!knows_any(would_erase(log, players))) {
    throw InputError(players.size() == 1
                         ? explain_empty_history(log, {players.front()}, TimeZone::named("UTC"))
                         : "the log names none of these players");
  }

  NewLog scratch = NewLog::copy_of(log, stage_temporarily, {}, progress);
  // An engine's time never goes back, so it stays the log's and no timer fires. Of the failures
  // that it reports, those that matter here are also thrown.
  Engine engine = Engine::open(scratch.log(), {.resume = false,
                                               .clock = [] { return Time{}; },
                                               .on_error = [](std::string_view /*message*/) {}});
  const ErasureReceipt receipt = engine.erase_and_wait(players, origin, progress);
  engine.close();
  return {backup(*scratch.log(), destination, {}, progress), receipt};
}

}  // namespace partylog
