#pragma once

#include <deque>

#include "engine/pipeline/sequencer.hpp"

namespace partylog {

/// The first stage of the pipeline. It validates requests, and queues them while more timers are
/// due than can be fired at once, so that no call keeps the host's thread for long.
class Admission {
 public:
  /// The references must outlive it. `wake` is called when it is left with work to do.
  Admission(const State& state, Sequencer& sequencer, std::function<void()> wake)
      : state_(state), sequencer_(sequencer), wake_(std::move(wake)) {}

  /// Passes the request to the sequencer now if nothing is ahead of it. Otherwise queues it, and
  /// does a little of the work ahead of it. `decided` is as for `Sequencer::decide`.
  void admit(Request&& request, const Facts& facts, Engine::Done&& done, Time at,
             Decided&& decided);

  /// Passes the queued requests to the sequencer. False if the budget ran out first.
  bool drain(Budget budget = Budget::unlimited());
  /// As `drain`, with a budget too small to delay a game frame noticeably.
  void drain_briefly();

  std::size_t size() const { return waiting_.size(); }
  /// When the oldest queued request was submitted; empty if there is none.
  Deadline oldest() const { return waiting_.empty() ? Deadline{} : waiting_.front().at; }

 private:
  struct Waiting {
    Request request;
    Facts facts;
    Engine::Done done;
    Time at;
    Decided decided;
  };

  /// Returns false, and leaves the arguments untouched, if the budget ran out before the request
  /// could be decided.
  bool pass_on(Request& request, const Facts& facts, Engine::Done& done, Time at,
               const Decided& decided, Budget budget);

  const State& state_;
  Sequencer& sequencer_;
  std::function<void()> wake_;
  std::deque<Waiting> waiting_;
  /// How many of the first of them have had their records prefetched.
  std::size_t prefetched_ = 0;
};

}  // namespace partylog
