#pragma once

#include <memory>

#include <partylog/engine/engine.hpp>

#include "engine/maintenance/retention.hpp"
#include "engine/pipeline/admission.hpp"
#include "projections/snapshot/snapshot.hpp"

namespace partylog {

/// What `Engine` needs of `Pipeline::submit` beyond its own `submit`.
struct SubmitOptions {
  /// Used instead of the clock's time.
  std::optional<Time> at{};
  /// Gets the result of a valid request at once, to read the state for an answer that `done` gives.
  Decided decided{};
  /// Skips the backlog limit, for a caller that flushes straight away.
  bool ignores_backlog = false;
};

/// Throws `UsageError` if the host has given a time that the log cannot hold.
Time storable(Time time);

/// The implementation of `Engine`, with the same contracts. It opens and closes the log, and drives
/// the stages that a request passes through: `Admission`, `Sequencer`, `Committer`,
/// `DeliveryQueue`.
class Pipeline {
 public:
  Pipeline(std::shared_ptr<Log> log, Options options, const MaintenancePlan& plan,
           Projection* folded);
  ~Pipeline();
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  View view() const { return View{opened_.state, blocks_}; }
  StateMachine& machine() { return machine_; }
  DeliveryQueue& deliveries() { return deliveries_; }
  Subscribers& watchers() { return watchers_; }
  const Erasures& erasures() const { return erasures_; }
  Time clock() const { return storable(clock_()); }

  bool submit(Request&& request, Engine::Done done, const Facts& facts,
              SubmitOptions&& options = {});
  std::size_t submit_batch(std::span<Request> requests, const Engine::Done& done);
  void prefetch(std::span<const Request* const> requests) {
    sequencer_.prefetch(
        requests |
        std::views::transform([](const Request* request) -> const Request& { return *request; }));
  }
  /// Decides the requests that wait behind timers.
  void drain() { admission_.drain(); }
  /// `request` must be valid, or one of the engine's own.
  Result decide(Request&& request, const Facts& facts, Time at);
  void when_durable(Engine::Done done) { sequencer_.when_durable(std::move(done)); }

  std::size_t poll(Budget budget);
  void flush();
  bool tick(Budget budget);
  Deadline next_deadline() const;

  Pruning prune(Time before);
  void prune(Time before, std::function<void(const Pruning&, const std::exception_ptr&)> done);
  void erase(std::vector<PlayerId> players, std::function<void(const ErasureReceipt&)> done,
             std::string origin);
  void run_job(std::function<void(Log&)> work, JobQueue::Finish done);
  JobStatus job_status() const;
  void settle(const Progress& progress);

  EngineStats stats() const;
  Histogram write_times() const { return committer_.write_times(); }
  // Only destruction may follow these two.
  void close(const Progress& progress);
  void abandon() { is_closed_ = true; }

  /// Throws if called from a hook or callback, or if the log can no longer be written.
  void require_host(std::string_view call) const;
  /// Throws if called from a hook or callback.
  void require_outside(std::string_view call) const;

 private:
  std::size_t backlog() const { return admission_.size() + deliveries_.size(); }
  void deliver(Budget budget = Budget::unlimited());
  /// `done` is one of the host's callbacks.
  void post(JobQueue::Work work, JobQueue::Finish done);
  /// Does the host's part of erasure and retention.
  void advance_jobs();
  void store_the_rest();
  void finish_maintenance(const Progress& progress = {});
  void report_warnings();
  void wake() const;

  std::shared_ptr<Log> log_;
  Options options_;
  CallbackGuard guard_;
  std::shared_ptr<const View::Blocks> blocks_ = blocks_of(options_.hooks, guard_);
  Projection opened_;
  std::function<Time()> clock_;
  Generation generation_;
  bool is_closed_ = false;
  StateMachine machine_;
  DeliveryQueue deliveries_;
  Subscribers watchers_;
  // These two run threads, which have to stop before anything above is destroyed.
  MaintenanceThread maintenance_;
  Committer committer_;
  MaintenanceFeed feed_;
  Retention retention_;
  Erasures erasures_;
  Sequencer sequencer_;
  Admission admission_;
  // Last, since a job uses the others.
  JobQueue jobs_{[this] { wake(); }};
};

}  // namespace partylog
