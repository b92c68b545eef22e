#include "replay/copy/backup.hpp"

#include <fmt/format.h>

#include "log/store/commit_reader.hpp"
#include "log/store/opening.hpp"
#include "replay/copy/new_log.hpp"
#include "replay/past/progress_reporter.hpp"

namespace partylog {
namespace {

Copy copy_commits(Log& log, NewLog copy, const Moment& moment, const Progress& progress) {
  log.catch_up();
  const Base base = base_of(log);
  copy.begin_with(base);
  const ProgressReporter reporter{log, progress};
  const Position last = moment.position.value_or(Position{INT64_MAX});
  Position copied = base.head.position;
  for (CommitReader reader{log, base.head}; copied < last && reader.advance();) {
    const Commit& commit = reader.commit();
    if (moment.at && commit.at > *moment.at) break;
    copy.add(commit, reader.stored(), reader.head());
    reporter.reached(copied = commit.position);
  }
  if ((moment.position || moment.at) && copied == base.head.position) {
    const Extent extent = extent_of(log);
    throw InputError(fmt::format("that is before the log's first commit, which is #{} at {}",
                                 number(extent.first), to_string(extent.first_at)));
  }
  if (moment.position && !moment.at && copied != last) {
    throw InputError(
        fmt::format("there is no position {}: the log ends at {}", number(last), number(copied)));
  }
  copy.remember(ErasedPlayers::of(log));
  return {std::move(copy).publish(progress)};
}

}  // namespace

Copy back_up(Log& log, const std::function<std::unique_ptr<Staging>()>& stage, const Moment& moment,
             const Progress& progress) {
  constexpr int attempts = 5;
  for (int attempt = 1;; ++attempt) {
    try {
      return copy_commits(log, NewLog{stage()}, moment, progress);
    } catch (const Overtaken&) {
      if (attempt == attempts) throw;
    }
  }
}

Copy backup(Log& log, const Location& destination, const Progress& progress) {
  return backup_until(log, destination, {}, progress);
}

Copy backup_until(Log& log, const Location& destination, const Moment& moment,
                  const Progress& progress) {
  return back_up(log, [&] { return stage(destination); }, moment, progress);
}

}  // namespace partylog
