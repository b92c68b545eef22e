#pragma once

// The upkeep of a log's snapshots, for its writer only. Each function throws `StoreError`, and can
// then be called again.

#include <stop_token>

#include "projections/index/history_index.hpp"
#include "projections/snapshot/rebuild.hpp"

namespace partylog {

struct MaintenancePlan {
  IndexShape index{};
  /// The least distance between snapshots.
  std::int64_t snapshot_commits = 50'000;
  /// If false, the work is put off until `close`.
  bool in_background = true;

  /// A large state widens the distance, so that snapshots stay a small part of the disk and of the
  /// work.
  std::int64_t distance_after(const State& state) const {
    return std::max(snapshot_commits, 3 * static_cast<std::int64_t>(state.size()));
  }
};

/// Where the newest snapshot up to `last` is, going by its name, or else the log's base.
Position last_snapshot(Log& log, Position last);

/// Saves the snapshots that are due after the newest, up to `last`, by folding the log again. It
/// holds a second copy of the state while it does.
void fill_in_snapshots(Log& log, Position last, const MaintenancePlan& plan,
                       const std::stop_token& stop = {});

/// Saves a snapshot if the next open would otherwise need a long replay. `end` is the log's end.
void leave_snapshot(Log& log, const Projection& end, const MaintenancePlan& plan);

/// The state at `bound`, holding the receipts of its commits that can still be retried at `now`.
Projection fold_for_base(Log& log, const Bound& bound, Time now);

/// Drops the commits from before `before`, but never the one at `last`, which is the log's end.
/// Returns the position of the last commit that the log no longer has.
Position prune_log(Log& log, Time before, Position last);

}  // namespace partylog
