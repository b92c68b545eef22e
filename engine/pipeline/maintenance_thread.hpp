#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "projections/maintenance.hpp"
#include "projections/snapshot/capture.hpp"

namespace partylog {

/// Writes a log's snapshots and index on a background thread, so that no command waits for them.
/// The writer hands it what it has at hand, and it reads the log back only for the rest.
class MaintenanceThread {
 public:
  /// `log` must outlive this object. `head` is its end.
  MaintenanceThread(Log& log, const Head& head, MaintenancePlan plan);

  /// Takes each new commit in order, on the host's thread.
  void observe(const Commit& commit);
  /// Later takes the head after each, in order, from one thread at a time.
  void observe_head(const Head& head);

  // These three are safe to call from any thread.
  /// Reports that the log is durable up to `position`.
  void reached(Position position);
  /// Saves a complete capture as a snapshot, once the log is durable that far.
  void save(std::unique_ptr<const Capture> capture);
  /// Has `fill_in_snapshots` run, once the log is durable up to `last`.
  void fill_in(Position last);

  /// As `prune_log`. Waits for any work in progress.
  Position prune(Time before);

  /// Returns once there is nothing to do.
  void await() { work({}); }

  /// Stops the thread, and does the remaining work on the caller's thread. `last` is the log's end.
  void finish(const Projection& last);

  /// Returns why maintenance has started to fail, once for each run of failures. Failed work is
  /// retried unless it found damage.
  std::optional<std::string> take_failure();

 private:
  void run(const std::stop_token& stop);
  void work(const std::stop_token& stop);
  void write_index(Position last, const std::stop_token& stop);
  void write_snapshots(Position last, const std::stop_token& stop);
  // The caller must hold `mutex_`.
  bool has_work() const;
  void notify_if_work();
  void note_failure(const std::exception& error);

  Log& log_;
  MaintenancePlan plan_;
  RunBuilder run_;  // Only `observe` uses it.
  Head run_start_;  // Only `observe_head` uses it.

  std::mutex work_mutex_;  // Held while working, and taken before `mutex_`.
  std::vector<RunBuilder> unstored_runs_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  Position reached_;
  Position index_due_;
  std::deque<RunBuilder> unhashed_runs_;
  std::vector<RunBuilder> new_runs_;
  std::unique_ptr<const Capture> capture_;
  std::optional<Position> fill_in_to_;
  /// After a failure, nothing is tried before the log reaches this.
  Position retry_from_{};
  bool is_failing_ = false;
  std::optional<std::string> failure_;

  std::jthread thread_;
};

}  // namespace partylog
