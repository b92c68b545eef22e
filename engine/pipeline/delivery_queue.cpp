#include "engine/pipeline/delivery_queue.hpp"

#include <ranges>

#include <fmt/format.h>

#include "log/platform/cache_hints.hpp"

namespace partylog {
namespace {

void prefetch_room(const auto& list) {
  constexpr std::size_t usual_size = 3;
  prefetch_memory(list.data(), std::min(list.capacity(), usual_size));
}

/// A batch outgrows the processor's cache while it waits. So this fetches the deliveries that come
/// after the next, each step reading only what the one before has fetched.
void prefetch_deliveries(const auto& next, std::size_t count) {
  if (count > 4) prefetch_memory(next[4].get());
  if (count > 3) {
    const Delivery& delivery = *next[3];
    prefetch_room(delivery.pushes);
    prefetch_room(delivery.result.events);
    delivery.parties.prefetch_party();
  }
  if (count > 2) {
    next[2]->parties.prefetch_members();
    // Clearing it will write to the counts of its ids, and those are mostly its recipients.
    for (const Push& push : next[2]->pushes | std::views::take(8)) prefetch_id(push.to);
  }
}

}  // namespace

std::unique_ptr<Delivery> DeliveryQueue::blank() {
  if (spare_.empty()) return std::make_unique<Delivery>();
  prefetch_deliveries(spare_.rbegin(), spare_.size());
  std::unique_ptr<Delivery> delivery = std::move(spare_.back());
  spare_.pop_back();
  return delivery;
}

void DeliveryQueue::add(std::unique_ptr<Delivery> delivery, Commit* commit) {
  delivery->needs = state_.position;
  delivery->has_commit = commit != nullptr;
  if (commit != nullptr && !subscribers_.empty())
    delivery->commit = std::make_unique<Commit>(*commit);
  if (commit != nullptr && delivery->done) delivery->result.events.swap(commit->events);
  deliveries_.push_back(std::move(delivery));
}

bool DeliveryQueue::has_any_within(Position durable) const {
  return !deliveries_.empty() && deliveries_.front()->needs <= durable;
}

void DeliveryQueue::deliver(Position durable, Budget budget) {
  Receiver calling;
  for (auto left = size(); left > 0 && has_any_within(durable); --left) {
    deliver_next(calling);
    if (budget.is_spent()) return;
  }
}

void DeliveryQueue::on_push(std::function<void(const Push&)> receiver) {
  receiver_ = receiver ? std::make_shared<const decltype(receiver)>(std::move(receiver)) : nullptr;
}

Subscription DeliveryQueue::subscribe(const Cursor& seen, Engine::Subscriber subscriber) {
  if (seen.log != state_.log && (seen.log != LogId{} || seen.position != Position{})) {
    throw InputError("the cursor belongs to another log");
  }
  if (seen.position > state_.position || seen.position < Position{}) {
    throw InputError(fmt::format("the cursor is at {}, and the log ends at {}",
                                 number(seen.position), number(state_.position)));
  }
  return subscribers_.add(seen, std::move(subscriber));
}

void DeliveryQueue::deliver_next(Receiver& calling) {
  prefetch_deliveries(deliveries_.begin(), deliveries_.size());
  const Delivery& next = *deliveries_.front();
  if (next.has_commit) subscribers_.notify(next.needs, next.commit.get());
  for (const Push& push : next.pushes) {
    // The callback may replace itself.
    if (calling != receiver_) calling = receiver_;
    if (calling)
      guard_.run(CallbackGuard::Inside::callback, "the push receiver", [&] { (*calling)(push); });
  }
  std::unique_ptr<Delivery> delivery = std::move(deliveries_.front());
  deliveries_.pop_front();
  if (delivery->done) {
    guard_.run(CallbackGuard::Inside::callback, "a result's callback",
               [&] { delivery->done(delivery->result); });
  }
  recycle(std::move(delivery));
}

void DeliveryQueue::recycle(std::unique_ptr<Delivery> delivery) {
  // So that one burst, or one large commit, does not hold on to its memory forever.
  constexpr std::size_t most_spare = 4096;
  constexpr std::size_t most_elements = 16;
  std::vector<Event>& events = delivery->result.events;
  if (spare_.size() == most_spare || delivery->pushes.capacity() > most_elements ||
      events.capacity() > most_elements)
    return;
  delivery->commit.reset();
  delivery->pushes.clear();
  delivery->done = nullptr;
  events.clear();
  delivery->result = {.events = std::move(events)};
  delivery->parties.clear();
  spare_.push_back(std::move(delivery));
}

}  // namespace partylog
