#include <partylog/replay/verify.hpp>

#include "engine/validation.hpp"
#include "projections/index/index_check.hpp"
#include "projections/snapshot/rebuild.hpp"
#include "projections/state/invariants.hpp"
#include "replay/narration/wording.hpp"
#include "replay/past/rebuilding.hpp"

namespace partylog {
namespace {

constexpr const char* cure = "; the commits are sound, so delete the log's snapshots and index";

void check_snapshot(Log& log, const SnapshotFile& file, const Projection& folded,
                    std::vector<std::string>& notes) {
  // Empty if it cannot be used.
  const auto agrees = [&]() -> std::optional<bool> {
    std::optional<SnapshotPages> pages = open_snapshot(log, file);
    if (!pages) return std::nullopt;
    try {
      return pages->header().head != folded.head || pages->matches(*folded.state);
    } catch (const Undecodable&) {
      return std::nullopt;
    }
  };
  if (const std::optional<bool> is_right = agrees()) {
    if (*is_right) return;
    throw DamageError(file.position, std::string{"its snapshot disagrees with the commits"} + cure);
  }
  // A writer that prunes removes snapshots.
  if (std::ranges::count(log.derived().names(), file.name) == 0) return;
  // After an erasure, the snapshot and this reader may be on either side of the rewrite.
  log.catch_up();
  if (!contains_head(log, folded.head) || agrees().has_value()) return;
  notes.push_back(fmt::format(
      "The snapshot at position {} is damaged or of another log, and is not used.", file.position));
}

void report_on_index(const IndexCheck& index, bool is_erasing, std::vector<std::string>& notes) {
  // The index and the commits may be on either side of the erasure's rewrite.
  if (is_erasing && (index.first_difference() || index.is_unusable())) {
    notes.emplace_back(
        "The index does not match the commits, which can happen during an erasure. Verify again "
        "once that is finished.");
    return;
  }
  if (const std::optional<Position> position = index.first_difference())
    throw DamageError(*position, std::string{"the index disagrees with the commits"} + cure);
  if (index.is_unusable())
    notes.emplace_back("The index is damaged or of another log, and is not used.");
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
    projection = beginning_of(log);
    const Position first = projection.head.position + 1;
    const Position known = extent_of(log).last;
    bool has_met_erasure = false;
    IndexCheck index{log, projection.head.position};
    const auto see = [&](const Commit& commit) {
      reporter.reached(commit.position);
      index.add(commit);
      if (commit.position > known && !projection.state->erasures.empty()) has_met_erasure = true;
    };
    for (const SnapshotFile& file : snapshots) {
      if (file.position < first) continue;  // Left by an interrupted prune.
      fold(projection, log, {file.position}, see);
      check_snapshot(log, file, projection, notes);
    }
    fold(projection, log, {}, see);
    check_invariants(*projection.state);
    report_on_index(index, has_met_erasure || !projection.state->erasures.empty(), notes);
    if (auto warning = warning_if_ahead(projection.state->time, log.now()))
      notes.push_back("The " + *warning + ".");
  } catch (const DamageError& damage) {
    return {View{projection.state}, damage, notes};
  }
  return {View{projection.state}, std::nullopt, notes};
}

}  // namespace partylog
