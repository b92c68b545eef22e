#pragma once

#include <deque>
#include <memory>

#include <partylog/engine/engine.hpp>

#include "engine/pipeline/budget.hpp"
#include "engine/pipeline/subscribers.hpp"
#include "engine/push/pushes.hpp"
#include "projections/state/state.hpp"

namespace partylog {

/// What the host receives for one command or timer. It is filled and read in place, and then
/// reused.
struct Delivery {
  /// It is held back until the log is durable up to this position.
  Position needs{};
  bool has_commit = false;
  /// Null unless there were subscribers.
  std::unique_ptr<const Commit> commit;
  std::vector<Push> pushes;
  PartyCopies parties;
  Engine::Done done;
  Result result;
};

/// The last stage of the pipeline. It holds commits, pushes and results until they are durable, and
/// then hands them to the host's callbacks in the order of the log.
class DeliveryQueue {
 public:
  /// The references must outlive the queue.
  DeliveryQueue(Log& log, const State& state, CallbackGuard& guard)
      : state_(state),
        guard_(guard),
        subscribers_(log, guard, CallbackGuard::Inside::callback, state.position) {}

  /// An empty delivery, to fill and `add`.
  std::unique_ptr<Delivery> blank();

  /// `commit` is the last one folded into the state, or null if nothing was written. Its events
  /// become the result's, if anyone waits for that.
  void add(std::unique_ptr<Delivery> delivery, Commit* commit);

  bool wants_pushes() const { return receiver_ != nullptr; }
  std::size_t size() const { return deliveries_.size(); }
  Position last_delivered() const { return subscribers_.last_notified(); }
  bool has_any_within(Position durable) const;
  /// Delivers what is durable. It handles only deliveries that are already queued, so a callback
  /// that submits cannot keep it running forever.
  void deliver(Position durable, Budget budget);

  // As in `Engine`.
  void on_push(std::function<void(const Push&)> receiver);
  Subscription subscribe(const Cursor& seen, Engine::Subscriber subscriber);
  void unsubscribe(Subscription subscription) { subscribers_.remove(subscription); }

 private:
  using Receiver = std::shared_ptr<const std::function<void(const Push&)>>;

  /// `calling` keeps the receiver alive while it runs.
  void deliver_next(Receiver& calling);
  void recycle(std::unique_ptr<Delivery> delivery);

  const State& state_;
  CallbackGuard& guard_;
  Subscribers subscribers_;
  Receiver receiver_;
  std::deque<std::unique_ptr<Delivery>> deliveries_;
  std::vector<std::unique_ptr<Delivery>> spare_;
};

}  // namespace partylog
