#include <partylog/replay/verify.hpp>

#include "engine/pipeline/log_clock.hpp"
#include "projections/index/history_index.hpp"
#include "projections/snapshot/rebuild.hpp"
#include "projections/state/invariants.hpp"
#include "replay/narration/wording.hpp"
#include "replay/past/progress_reporter.hpp"

namespace partylog {
namespace {

constexpr const char* cure = "; the commits are sound, so delete the log's derived data";

void check_snapshot(Log& log, const SnapshotFile& file, const Projection& folded,
                    std::vector<std::string>& notes) {
  const std::optional<Projection> snapshot = load_snapshot(log, file);
  if (!snapshot) {
    // A writer that prunes removes snapshots.
    if (std::ranges::count(log.derived().names(), file.name) == 0) return;
    notes.push_back(
        fmt::format("The snapshot at position {} is damaged or of another log, and is not used.",
                    file.position));
  } else if (digest_of(*snapshot->state) != digest_of(*folded.state)) {
    throw DamageError(file.position, std::string{"its snapshot disagrees with the commits"} + cure);
  }
}

void check_index(Log& log, Position first, std::vector<std::string>& notes) {
  Position covered = first - 1;
  std::int64_t missing = 0;
  const std::vector<Run> runs = load_index(log);
  if (const std::int64_t unused = unused_pages(log, runs); unused > 0) {
    notes.push_back(fmt::format("Damaged or of another log, and not used: {} of the index.",
                                counted(unused, "page")));
  }
  for (const Run& run : runs) {
    if (run.after.position < first - 1) continue;
    if (summarise(log, run.after, run.head.position) != run) {
      throw DamageError(run.after.position + 1,
                        std::string{"the index disagrees with the commits"} + cure);
    }
    missing += number(run.after.position) - number(std::exchange(covered, run.head.position));
  }
  if (missing == 0) return;
  notes.push_back(fmt::format("The index lacks {}, which every search reads instead.",
                              counted(missing, "older commit")));
}

}  // namespace

Verification verify(Log& log, const Progress& progress) {
  Projection projection;
  std::vector<std::string> notes;
  try {
    // List the snapshots before catching up, so that none covers commits that this reader cannot
    // see.
    const std::vector<SnapshotFile> snapshots = snapshots_of(log);
    log.catch_up();
    const ProgressReporter reporter{log, progress};
    const auto report_progress = [&](const Commit& commit) { reporter.reached(commit.position); };
    projection = beginning_of(log);
    const Position first = projection.head.position + 1;
    for (const SnapshotFile& file : snapshots) {
      if (file.position < first) continue;  // Left by an interrupted prune.
      fold(projection, log, {file.position}, report_progress);
      check_snapshot(log, file, projection, notes);
    }
    fold(projection, log, {}, report_progress);
    check_invariants(*projection.state);
    check_index(log, first, notes);
    if (auto warning = warning_if_ahead(projection.state->time, log.now()))
      notes.push_back("The " + *warning + ".");
  } catch (const DamageError& damage) {
    return {View{projection.state}, damage, notes};
  }
  return {View{projection.state}, std::nullopt, notes};
}

}  // namespace partylog
