#pragma once

#include <memory>

#include <partylog/engine/engine.hpp>

#include "engine/pipeline/recycling_queue.hpp"
#include "engine/pipeline/subscribers.hpp"
#include "engine/push/party_copier.hpp"
#include "projections/state/state.hpp"

namespace partylog {

/// Everything that the host receives for one command or timer.
struct Delivery {
  /// The delivery is held back until the log is durable up to this position.
  Position needs{};
  /// If false, `commit` is only memory kept for reuse.
  bool has_commit = false;
  Commit commit{};
  std::vector<Push> pushes{};
  Engine::Done done{};
  Result result{};
};

/// The last stage of the pipeline. It holds commits, pushes and results until they are durable, and
/// then hands them to the host's callbacks in the order of the log.
class DeliveryQueue {
 public:
  /// The references must outlive the queue.
  DeliveryQueue(Log& log, const State& state, CallbackGuard& guard)
      : state_(state), guard_(guard), subscribers_(log, guard, state.position) {}

  /// The delivery that `push` will add. Its commit keeps its address until it has been delivered.
  Delivery& next() { return queue_.next(); }
  /// Queues `next()`. If it has a commit, that must be the last one folded into the state.
  Delivery& push(bool has_commit);
  /// Computes the pushes of the delivery just added, if there is a push receiver or
  /// `even_without_receiver` is set.
  void add_pushes(Delivery& delivery, bool even_without_receiver);
  /// A copy of `party` for a result. It is shared with the delivery's pushes if they have one.
  std::shared_ptr<const Party> copy_of(const Party& party, const Delivery& delivery);

  std::size_t size() const { return queue_.size(); }
  bool has_any_within(Position durable);
  /// Delivers what is durable. It handles only deliveries that are already queued, so a callback
  /// that submits cannot keep it running forever.
  void deliver(Position durable);

  // As in `Engine`.
  void on_push(std::function<void(const Push&)> receiver);
  Subscription subscribe(const Cursor& seen, Engine::Subscriber subscriber);
  void unsubscribe(Subscription subscription) { subscribers_.remove(subscription); }

 private:
  void call_back(Delivery& delivery);

  const State& state_;
  CallbackGuard& guard_;
  Subscribers subscribers_;
  std::shared_ptr<const std::function<void(const Push&)>> receiver_;
  PartyCopier copier_;
  RecyclingQueue<Delivery> queue_;
};

}  // namespace partylog
