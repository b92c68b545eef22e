#include "engine/pipeline/delivery_queue.hpp"

#include <fmt/format.h>

#include "engine/push/pushes.hpp"

namespace partylog {

Delivery& DeliveryQueue::push(bool has_commit) {
  Delivery& delivery = queue_.next();
  queue_.push();
  delivery.needs = state_.position;
  delivery.has_commit = has_commit;
  return delivery;
}

void DeliveryQueue::add_pushes(Delivery& delivery, bool even_without_receiver) {
  if (receiver_ || even_without_receiver)
    partylog::add_pushes(delivery.commit, state_, copier_, delivery.pushes);
}

std::shared_ptr<const Party> DeliveryQueue::copy_of(const Party& party, const Delivery& delivery) {
  for (const Push& push : delivery.pushes) {
    const auto* sync = push.as<push::Sync>();
    if (sync != nullptr && sync->party && sync->party->id == party.id) return sync->party;
  }
  return copier_.copy(party);
}

bool DeliveryQueue::has_any_within(Position durable) {
  return !queue_.empty() && queue_.front().needs <= durable;
}

void DeliveryQueue::deliver(Position durable) {
  for (auto left = queue_.size(); left > 0 && has_any_within(durable); --left) {
    call_back(queue_.front());
    queue_.pop();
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
  return subscribers_.add(seen.position, std::move(subscriber));
}

void DeliveryQueue::call_back(Delivery& delivery) {
  constexpr auto callback = CallbackGuard::Inside::callback;
  if (delivery.has_commit) subscribers_.notify(delivery.commit);
  for (const Push& push : delivery.pushes) {
    const auto receiver = receiver_;  // A copy, since the callback may replace itself.
    if (receiver) guard_.run(callback, "the push receiver", [&] { (*receiver)(push); });
  }
  delivery.pushes.clear();
  if (!delivery.done) return;

  // The result borrows the commit's events, which saves copying them.
  Result& result = delivery.result;
  if (delivery.has_commit) result.events.swap(delivery.commit.events);
  guard_.run(callback, "a result's callback", [&] { delivery.done(result); });
  if (delivery.has_commit) result.events.swap(delivery.commit.events);
  result.party = nullptr;
  delivery.done = nullptr;
}

}  // namespace partylog
