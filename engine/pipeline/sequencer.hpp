#pragma once

#include "engine/maintenance/erasures.hpp"
#include "engine/maintenance/maintenance_feed.hpp"
#include "engine/pipeline/budget.hpp"
#include "engine/pipeline/committer.hpp"
#include "engine/pipeline/delivery_queue.hpp"
#include "engine/pipeline/state_machine.hpp"
#include "projections/state/prefetch.hpp"

namespace partylog {

/// All that one request led to, before any of it is durable.
struct Effects {
  Result result;
  /// The events of the timers that came due first.
  std::vector<Event> fired;
  /// The pushes of both the timers and the request, if they were asked for.
  std::optional<std::vector<Push>> pushes;
};

/// The middle stage of the pipeline. It puts timers and requests in the order of the log, has the
/// state machine decide each, and hands the outcome to the committer and the delivery queue.
class Sequencer {
 public:
  /// The references must outlive it. `wake` is called for a delivery that waits for no write, since
  /// the committer will not wake the host for it.
  Sequencer(const State& state, StateMachine& machine, Committer& committer,
            DeliveryQueue& deliveries, MaintenanceFeed& feed, Erasures& erasures,
            std::function<void()> wake);

  /// Writes the first commit of a new log.
  void start_log(const Rules& rules, Time at);

  /// Fires the timers that are due at `at`. False if the budget ran out first.
  bool fire_timers(Time at, Budget budget, Effects* effects = nullptr);
  /// Moves the time to `at` for `request`, firing what has to come before it. False if the budget
  /// ran out first.
  bool advance_for(const Request& request, Time at, Budget budget, Effects* effects = nullptr);
  /// Whether `advance_for` might have timers to fire.
  bool has_timers_due_by(Time at) const { return machine_.is_due_by(at); }

  /// Decides a valid request, for which `advance_for` has just succeeded.
  void decide(Request&& request, const Facts& facts, Engine::Done done, Effects* effects = nullptr);
  /// Answers an invalid request, in order with the other results.
  void reject(const InputError& error, Engine::Done done);

  /// Records the refusals that have only been counted so far. False if the budget ran out first.
  bool record_counts(Budget budget = Budget::unlimited());
  /// Takes what is `personal` out of one record.
  void redact(Holder holder, const PersonalText& personal);

  /// `observer` sees each commit with the state just after it, before it is durable.
  void on_fold(std::function<void(const Commit&)> observer) { observer_ = std::move(observer); }

  /// Only the counts of commands and timers are filled in.
  const EngineStats& counts() const { return counts_; }
  void reset_counts() { counts_ = {}; }

 private:
  /// Answers a request that must not write an erased player's id into the log. False for any other.
  bool turn_away(const Request& request, Result& result) const;
  /// Prefetches the players of the next timers that are due by `at`.
  void prefetch_timers(Time at);
  /// Hands on `commit_`, which has just been folded in, and fills `pushes_`.
  void publish(Effects* effects = nullptr);
  /// Queues the delivery of `commit_`, if it is new, and of `pushes_`.
  void queue(bool has_commit, Engine::Done&& done = {}, Result&& result = {});
  /// A copy of `party`, shared with `pushes_` if they have one.
  std::shared_ptr<const Party> copy_of(const Party& party) const;

  const State& state_;
  StateMachine& machine_;
  Committer& committer_;
  DeliveryQueue& deliveries_;
  MaintenanceFeed& feed_;
  Erasures& erasures_;
  std::function<void()> wake_;
  std::function<void(const Commit&)> observer_;
  EngineStats counts_;
  Prefetcher prefetcher_;
  // These two are reused for each request, so that they stay in the processor's cache.
  Commit commit_;
  std::vector<Push> pushes_;
};

}  // namespace partylog
