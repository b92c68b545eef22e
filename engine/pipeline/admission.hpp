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

  /// Passes the request on now if nothing is ahead of it, and otherwise queues it and does a little
  /// of the work ahead. `after_deciding` may be empty.
  void admit(Request&& request, const Facts& facts, Engine::Done&& done, Time at,
             std::function<void()>&& after_deciding);

  /// Passes on the requests that wait. False if the budget ran out first.
  bool drain(Budget budget = Budget::unlimited());
  /// As `drain`, for so short a time that a frame does not notice.
  void drain_briefly();

  std::size_t size() const { return waiting_.size(); }
  /// When the first request that waits was submitted; empty if there is none.
  Deadline oldest() const { return waiting_.empty() ? Deadline{} : waiting_.front().at; }

 private:
  struct Waiting {
    Request request;
    Facts facts;
    Engine::Done done;
    Time at;
    std::function<void()> after_deciding;
  };

  /// False, and the arguments are as they were, if the budget ran out before the request's turn.
  bool pass_on(Request& request, const Facts& facts, Engine::Done& done, Time at,
               const std::function<void()>& after_deciding, Budget budget);

  const State& state_;
  Sequencer& sequencer_;
  std::function<void()> wake_;
  std::deque<Waiting> waiting_;
};

}  // namespace partylog
