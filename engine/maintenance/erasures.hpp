#pragma once

#include <map>
#include <memory>
#include <optional>

#include <partylog/engine/result.hpp>

#include "engine/maintenance/job_queue.hpp"
#include "engine/maintenance/maintenance_thread.hpp"
#include "projections/erasure/personal_text.hpp"

namespace partylog {

class Sequencer;

/// Carries out the erasures that the state lists, several at a time. Each step leaves a commit, so
/// a new writer goes on where the last one stopped:
///
/// 1. A job reads the log for the players' names and texts.
/// 2. The host's thread evicts the players, and writes what it found into a `Forget`.
/// 3. A job rewrites the log up to that commit.
/// 4. The host's thread writes `FinishErasure`.
class Erasures {
 public:
  /// The references must outlive it, and it must outlive its jobs.
  Erasures(Log& log, const State& state, JobQueue& jobs, MaintenanceThread& maintenance,
           std::function<void(const std::string&)> report)
      : log_(log),
        state_(state),
        jobs_(jobs),
        maintenance_(maintenance),
        report_(std::move(report)) {}

  /// Takes each new commit.
  void observe(const Commit& commit) {
    if (scan_) scan_->since.add(commit);
  }

  /// Starts the next job, if one is due. The log is durable up to `durable`.
  void start_job(Position durable, Time now);
  /// Whether a job has ended, so that `write_commits` has work.
  bool has_commits() const { return step_ == Step::scanned || step_ == Step::rewritten; }
  /// No timer may be due.
  void write_commits(Sequencer& sequencer);

  /// Calls `done` once the erasure that is requested at `position` is finished, and that is
  /// durable.
  void when_finished(Position position, std::function<void(const Result&)> done);

  /// Why the last job failed, until it is tried again at `retry_at`.
  const std::exception_ptr& failure() const { return failure_; }
  Deadline retry_at() const { return failure_ ? Deadline{retry_at_} : std::nullopt; }
  void retry_now() { failure_ = nullptr; }

 private:
  enum class Step : std::uint8_t { idle, working, scanned, rewritten };

  struct Scan {
    /// The job reads the log up to here.
    Position last;
    /// What it finds. Only the job touches this until it has ended.
    PersonalText before;
    /// What the players have written since.
    PersonalText since;
  };

  void begin_scan();
  void post(JobQueue::Work work, Step next);

  Log& log_;
  const State& state_;
  JobQueue& jobs_;
  MaintenanceThread& maintenance_;
  std::function<void(const std::string&)> report_;
  Step step_ = Step::idle;
  /// The last request that the current round is for.
  Position through_{};
  std::optional<Scan> scan_;
  std::multimap<Position, std::function<void(const Result&)>> waiting_;
  std::exception_ptr failure_;
  Time now_{};
  Time retry_at_{};
};

}  // namespace partylog
