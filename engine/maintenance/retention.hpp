#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "engine/maintenance/job_queue.hpp"
#include "engine/maintenance/maintenance_thread.hpp"

namespace partylog {

/// Prunes the commits that are older than a period, every so often. A clock that leaps ahead must
/// not make them look older than they are. So time counts only this far:
///
/// - Since this writer opened the log, or its clock last leapt by over a day: up to where the
///   store's clock should be, going by the steady clock.
/// - Before that: all but the pauses of over a day between commits. One more day is kept, in case a
///   shorter pause was a leap.
class Retention {
 public:
  /// The references must outlive it, and it must outlive its jobs. `period` may be `never`.
  /// `opened_at` is the log's time from which this writer goes on.
  Retention(Duration period, Time opened_at, Log& log, JobQueue& jobs,
            MaintenanceThread& maintenance, std::function<void(const std::string&)> report);

  /// Starts a prune if one is due. It keeps the commit at `last`, which must be durable.
  void start_job(Position last, Time now);

  Deadline next_deadline() const { return is_pruning_ ? std::nullopt : due_; }

 private:
  using Steady = std::chrono::steady_clock;

  /// A time, and when it was read.
  struct Reading {
    Time at;
    Steady::time_point steady = Steady::now();

    /// What it should be by now.
    Time carried_on() const { return at + std::chrono::floor<Duration>(Steady::now() - steady); }
  };

  /// The commits from before this time are certainly older than the period. It reads the log.
  Time cut(Position last, Time now, const Reading& opening) const;

  Duration period_;
  Log& log_;
  Reading store_clock_;
  /// From the opening of the log, or the last leap.
  Reading opening_;
  Reading previous_ = opening_;
  JobQueue& jobs_;
  MaintenanceThread& maintenance_;
  std::function<void(const std::string&)> report_;
  bool is_pruning_ = false;
  Deadline due_;
};

}  // namespace partylog
