#pragma once

#include <ranges>

#include "engine/maintenance/maintenance_feed.hpp"
#include "engine/pipeline/budget.hpp"
#include "engine/pipeline/committer.hpp"
#include "engine/pipeline/delivery_queue.hpp"
#include "engine/pipeline/erasures.hpp"
#include "engine/pipeline/state_machine.hpp"
#include "projections/prefetch.hpp"

namespace partylog {

/// Gets a result as soon as it is decided, without its events. It may move from it if there is no
/// `done`.
using Decided = std::function<void(Result&)>;

inline Result invalid_request(const InputError& error, Time at) {
  return {.refusal = Refusal{Reason::invalid}, .message = error.what(), .at = at};
}

/// The middle stage of the pipeline. It puts timers and requests in the order of the log, has the
/// state machine decide each, and hands the outcome to the committer and the delivery queue.
class Sequencer {
 public:
  /// The references must outlive it. `wake` is called for a delivery that waits for no write, since
  /// the committer will not wake the host for it.
  Sequencer(const State& state, StateMachine& machine, Committer& committer,
            DeliveryQueue& deliveries, MaintenanceFeed& feed, Erasures& erasures,
            Subscribers& watchers, std::function<void()> wake);

  /// Writes the first commit of a new log.
  void start_log(const Rules& rules, Time at);
  /// Ends the codes whose key the log lacks. It has to come before any other commit.
  void drop_imported_codes();

  /// Fires the timers and runs the matcher up to `at`. False if the budget ran out first.
  bool fire_timers(Time at, Budget budget);
  /// Moves the time to `at` for `request`, firing what has to come before it. False if the budget
  /// ran out first.
  bool advance_for(const Request& request, Time at, Budget budget);
  /// Whether `advance_for` might have timers to fire.
  bool has_timers_due_by(Time at) const { return machine_.is_due_by(at); }

  /// Prefetches the records that the first `Prefetcher::group` of `requests` will touch.
  void prefetch(auto&& requests) {
    for (const Request& request : requests | std::views::take(Prefetcher::group))
      prefetcher_.add(request);
    prefetcher_.run(state_, &machine_.receipts());
    for (const Request& request : requests | std::views::take(Prefetcher::group)) {
      if (request.client) machine_.client_limits().prefetch(request);
    }
  }

  /// Decides a valid request, for which `advance_for` has just succeeded.
  /// `decided` gets the result at once, and `done` when it is durable.
  void decide(Request&& request, const Facts& facts, Engine::Done&& done,
              const Decided& decided = {});
  /// The same, but it returns the whole result at once.
  Result decide_now(Request&& request, const Facts& facts);
  /// Answers an invalid request, in order with the other results.
  void reject(const InputError& error, Engine::Done done);
  /// Calls `done` once all that has been decided is durable.
  void when_durable(Engine::Done done);

  /// Records the refusals that have only been counted so far. False if the budget ran out first.
  bool record_counts(Budget budget = Budget::unlimited());
  /// Takes what is `personal` out of one record.
  void redact(const Holder& holder, const PersonalText& personal);

  /// Only the counts of commands and timers are filled in.
  const EngineStats& counts() const { return counts_; }
  void reset_counts() { counts_ = {}; }

 private:
  /// Answers a request that must not write an erased player's id into the log. False for any other.
  bool turn_away(const Request& request, Result& result) const;
  /// Prefetches the players of the next timers.
  void prefetch_timers();
  /// Hands on `commit_`, which has just been folded in, and gives `delivery` its pushes.
  void publish(Delivery& delivery);
  /// For a commit that nobody asked for.
  void publish_and_queue();
  /// Queues a result that has no commit.
  void answer(Engine::Done done, Result result);
  void queue(std::unique_ptr<Delivery> delivery, bool has_commit);

  const State& state_;
  StateMachine& machine_;
  Committer& committer_;
  DeliveryQueue& deliveries_;
  MaintenanceFeed& feed_;
  Erasures& erasures_;
  Subscribers& watchers_;
  std::function<void()> wake_;
  EngineStats counts_;
  Prefetcher prefetcher_;
  /// Reused for each request, so that it stays in the processor's cache.
  Commit commit_;
};

}  // namespace partylog
