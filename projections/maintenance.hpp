#pragma once

#include <stop_token>

#include "projections/index/history_index.hpp"
#include "projections/snapshot/snapshot.hpp"

namespace partylog {

struct MaintenancePlan {
  IndexShape index{};
  /// The least distance between snapshots. A large state widens it, so that snapshots stay a small
  /// part of the disk and of the work.
  std::int64_t snapshot_commits = 50'000;
  /// If false, the work is put off until `close`.
  bool in_background = true;
};

/// Keeps a log's snapshots and index up to date by reading the log. For its writer only.
class Maintenance {
 public:
  /// `log` must outlive it.
  Maintenance(Log& log, MaintenancePlan plan);

  /// `catch_up` has nothing to do before the log reaches this.
  Position next_due() const { return std::min(index_due_, snapshot_due_); }

  /// Brings the snapshots and index up to `last`. Throws `StoreError`, and can then be retried.
  void catch_up(Position last, const std::stop_token& stop = {});

  /// Saves a snapshot if the next open would otherwise need a long replay. `last` is the log's end.
  void leave_snapshot(const Projection& last);

  /// Drops the commits from before `before`, but never the one at `last`. Returns the position of
  /// the last commit that the log no longer has. Throws `StoreError`.
  Position prune(Time before, Position last);

 private:
  std::int64_t distance_after(const State& state) const;
  void take_snapshots(Position last, const std::stop_token& stop);

  Log& log_;
  MaintenancePlan plan_;
  Position index_due_;
  Position snapshot_due_;
};

}  // namespace partylog
