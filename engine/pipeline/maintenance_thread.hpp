#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "projections/maintenance.hpp"

namespace partylog {

/// Runs a log's `Maintenance` on a background thread, so that no command waits for a snapshot.
class MaintenanceThread {
 public:
  /// `log` must outlive this object.
  MaintenanceThread(Log& log, MaintenancePlan plan);

  /// Reports that the log is durable up to `position`. Safe to call from any thread.
  void reached(Position position);

  /// As `Maintenance::prune`. Waits for any work in progress.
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
  /// The caller must hold `mutex_`.
  void note_failure(const std::exception& error);

  std::mutex work_mutex_;
  Maintenance maintenance_;
  std::int64_t retry_commits_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  Position reached_{};
  Position due_;
  bool is_failing_ = false;
  std::optional<std::string> failure_;

  std::jthread thread_;
};

}  // namespace partylog
