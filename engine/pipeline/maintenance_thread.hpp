#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "projections/maintenance.hpp"

namespace partylog {

/// Does a log's upkeep on a thread of its own, so that no command waits for a snapshot.
class MaintenanceThread {
 public:
  /// `log` must outlive the caretaker.
  MaintenanceThread(Log& log, MaintenancePlan plan);

  /// Says that the log is durable up to `position`. From any thread.
  void reached(Position position);

  /// As `Maintenance::prune`. Waits for the work in hand.
  Position prune(Time before);

  /// Returns once there is nothing to do.
  void await() { work({}); }

  /// Ends the thread, and does on the caller's what is still to do. `last` is the log's end.
  void finish(const Projection& last);

  /// Why the upkeep has begun to fail, if it has; once. It is tried again unless it met damage.
  std::optional<std::string> take_failure();

 private:
  void run(const std::stop_token& stop);
  void work(const std::stop_token& stop);
  /// With `mutex_` held.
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
