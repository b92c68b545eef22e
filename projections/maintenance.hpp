#pragma once

// The upkeep of a log's snapshots, for its writer only. Each function throws `StoreError`, and can
// then be called again.

#include "projections/index/layout.hpp"
#include "projections/job.hpp"
#include "projections/snapshot/rebuild.hpp"

namespace partylog {

struct MaintenancePlan {
  IndexShape index{};
  /// The least distance between snapshots.
  std::int64_t snapshot_commits = 50'000;
  /// If false, the work is put off until `close`.
  bool in_background = true;
  /// A log that is shorter than a segment needs none.
  bool has_index = true;

  /// Of the snapshots that are older than `recent`, one in about `thinning` is kept.
  static constexpr std::chrono::days recent{30};
  static constexpr std::int64_t thinning = 8;

  /// A large state widens the distance, so that snapshots stay a small part of the disk and of the
  /// work.
  std::int64_t distance_after(const State& state) const {
    return std::max(snapshot_commits, 5 * static_cast<std::int64_t>(state.size()));
  }
  /// The same for a state from `then`, which may be old by `now`.
  std::int64_t distance_at(const State& state, Time then, Time now) const {
    return distance_after(state) * (then < now - recent ? thinning : 1);
  }
};

/// Where the newest snapshot up to `last` is, going by its name, or else the log's base.
Position last_snapshot(Log& log, Position last);

/// Saves the snapshots that are due after the newest, up to `last`, by folding the log again. It
/// holds a second copy of the state while it does.
void fill_in_snapshots(Log& log, Position last, const MaintenancePlan& plan, const Job& job = {});

/// Removes the snapshots from before `old` that are closer than `distance` to the one before.
void thin_snapshots(Log& log, Time old, std::int64_t distance);

void remove_snapshots_through(Log& log, Position last);

/// Saves a snapshot if the next open would otherwise need a long replay. `end` is the log's end.
void leave_snapshot(Log& log, const Projection& end, const MaintenancePlan& plan);

/// The state at `bound`, holding the receipts of its commits that can still be retried at `now`.
Projection fold_for_base(Log& log, const Bound& bound, Time now, const Job& job = {});

/// The base that drops the commits from before `before`, but never the one at `last`. Empty if
/// there is nothing to drop.
std::optional<Base> base_before(Log& log, Time before, Position last, const Job& job = {});

}  // namespace partylog
