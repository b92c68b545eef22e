#pragma once

#include <algorithm>

#include "engine/maintenance/job_queue.hpp"
#include "engine/maintenance/maintenance_thread.hpp"

namespace partylog {

/// Prunes the commits that are older than a period, every so often.
class Retention {
 public:
  /// The references must outlive it, and it must outlive its jobs. `period` may be `never`.
  Retention(Duration period, JobQueue& jobs, MaintenanceThread& maintenance,
            std::function<void(const std::string&)> report)
      : period_(period), jobs_(jobs), maintenance_(maintenance), report_(std::move(report)) {}

  /// Starts a prune if one is due. It keeps the commit at `last`, which must be durable.
  void start_job(Position last, Time now) {
    if (period_ == never || is_pruning_ || (due_ && now < *due_)) return;
    is_pruning_ = true;
    // Each prune writes the whole state once, so they are few.
    using namespace std::chrono_literals;
    due_ = now + std::clamp<Duration>(period_ / 100, 1s, 24h);
    const Time before = now - period_;
    jobs_.post([=, this](const Job& job) { maintenance_.prune(before, last, job); },
               [this](const std::exception_ptr& failure) {
                 is_pruning_ = false;
                 if (failure)
                   report_("old commits were not dropped this time: " + message_of(failure));
               });
  }

  Deadline next_deadline() const { return is_pruning_ ? std::nullopt : due_; }

 private:
  Duration period_;
  JobQueue& jobs_;
  MaintenanceThread& maintenance_;
  std::function<void(const std::string&)> report_;
  bool is_pruning_ = false;
  Deadline due_;
};

}  // namespace partylog
