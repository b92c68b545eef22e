#pragma once

#include <memory>

#include <partylog/engine/engine.hpp>

#include "engine/pipeline/recycling_queue.hpp"
#include "engine/pipeline/subscribers.hpp"
#include "engine/push/party_copier.hpp"
#include "projections/state/state.hpp"

namespace partylog {

/// All that the host is to hear of one command or timer.
struct Delivery {
  /// It is held back until the log is durable up to here.
  Position needs{};
  /// If not, `commit` is only spare memory.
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

  /// The one that `push` will add. Its commit keeps its address until it has been delivered.
  Delivery& next() { return queue_.next(); }
  /// Adds `next()`, whose commit is the last one folded into the state, if it has one.
  Delivery& push(bool has_commit);
  /// Works out the pushes of the delivery just added, if they have a receiver or `even_unheard`.
  void add_pushes(Delivery& delivery, bool even_unheard);
  /// A copy of `party` for a result. It is shared with the delivery's pushes if they have one.
  std::shared_ptr<const Party> copy_of(const Party& party, const Delivery& delivery);

  std::size_t size() const { return queue_.size(); }
  bool has_any_within(Position durable);
  /// Only those that are queued now, so that a callback which submits cannot keep it going.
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
