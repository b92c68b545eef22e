#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "projections/index/index_writer.hpp"
#include "projections/maintenance.hpp"
#include "projections/snapshot/capture.hpp"

namespace partylog {

class PersonalText;

/// Writes a log's snapshots and index on a background thread, so that no command waits for them.
/// The writer hands it what it has at hand, and it reads the log back only for the rest.
class MaintenanceThread {
 public:
  /// `log` must outlive this object. `state` is at its end.
  MaintenanceThread(Log& log, const State& state, MaintenancePlan plan);

  /// Takes each new commit in order, on the host's thread.
  void observe(const Commit& commit);

  // These three are safe to call from any thread.
  /// Reports that the log is durable up to `position`.
  void reached(Position position);
  /// Saves a complete capture as a snapshot, once the log is durable that far. Old snapshots are
  /// then thinned to `old_distance`.
  void save(std::unique_ptr<Capture> capture, std::int64_t old_distance);
  /// Has `fill_in_snapshots` run, once the log is durable up to `last`.
  void fill_in(Position last);

  // These two run on the caller's thread, one at a time. They throw `StoreError` and `Interrupted`.
  /// Drops the commits from before `before`, but never the one at `last`, which must be durable.
  Pruning prune(Time before, Position last, const Job& job);
  /// Rewrites the log up to the `Forget` at `last`, unless that was done, and removes all that it
  /// replaces. `personal` is null if an earlier writer has done the rewriting.
  void erase(Position last, const PersonalText* personal, const Job& job);

  /// How many durable commits the index lacks.
  std::int64_t lag() const;

  /// Returns once there is nothing to do.
  void await(const Progress& progress) { work({.progress = progress}); }

  /// Stops the thread, and does the remaining work on the caller's thread. `last` is the log's end.
  void finish(const Projection& last, const Progress& progress);

  /// Returns why maintenance has started to fail, once for each run of failures. Failed work is
  /// retried unless it found damage.
  std::optional<std::string> take_failure();

 private:
  void run(const std::stop_token& stop);
  void work(const Job& job);
  // The caller must hold `work_mutex_`.
  /// Opens the index if need be, and closes it if `use` fails.
  void with_index(const std::function<void(IndexWriter&)>& use);
  void write_index(Position last, const Job& job);
  void index_reached(Position position);
  void write_snapshots(Position last, const Job& job);
  // The caller must hold `mutex_`.
  bool has_work() const;
  void notify_if_work();
  void note_failure(const std::exception& error);

  Log& log_;
  MaintenancePlan plan_;
  SegmentBuilder segment_;  // Only `observe` uses it.

  std::mutex work_mutex_;  // Held while working, and taken before `mutex_`.
  std::optional<IndexWriter> index_;
  /// What the host's thread has collected from the commits up to here is pruned or erased.
  Position outdated_{};

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Position reached_;
  Position indexed_;
  std::vector<SegmentBuilder> segments_;
  std::int64_t old_distance_ = 0;
  std::unique_ptr<Capture> capture_;
  std::optional<Position> fill_in_to_;
  /// After a failure, nothing is tried before the log reaches this.
  Position retry_from_{};
  bool is_failing_ = false;
  std::optional<std::string> failure_;

  std::jthread thread_;
};

}  // namespace partylog
