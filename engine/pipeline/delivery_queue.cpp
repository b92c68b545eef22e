#include "engine/pipeline/delivery_queue.hpp"

#include <fmt/format.h>

#include "projections/containers/cache_hints.hpp"

namespace partylog {
namespace {

template <class Element>
Element take_front(boost::container::devector<Element>& queue) {
  // So that one burst does not hold on to its memory forever.
  constexpr std::size_t most_spare = 16384;
  Element front = std::move(queue.front());
  queue.pop_front();
  if (!queue.empty()) return front;
  queue.clear();  // Starts again at the beginning of its memory.
  if (queue.capacity() > most_spare) queue.shrink_to_fit();
  return front;
}

const Party* party_in(const Push& push) {
  const auto* sync = push.as<push::Sync>();
  return sync != nullptr ? sync->party.get() : nullptr;
}

}  // namespace

void DeliveryQueue::add(Commit* commit, std::span<Push> pushes, Engine::Done&& done,
                        Result&& result) {
  const std::span<Event> events = commit != nullptr && done ? commit->events : std::span<Event>{};
  deliveries_.emplace_back(Delivery{
      state_.position, commit != nullptr, pushes.size(), events.size(),
      commit != nullptr && !subscribers_.empty() ? std::make_unique<Commit>(*commit) : nullptr,
      std::move(done), std::move(result)});
  for (Push& push : pushes) pushes_.push_back(std::move(push));
  for (Event& event : events) events_.push_back(std::move(event));
}

bool DeliveryQueue::has_any_within(Position durable) const {
  return !deliveries_.empty() && deliveries_.front().needs <= durable;
}

void DeliveryQueue::deliver(Position durable, Budget budget) {
  for (auto left = size(); left > 0 && has_any_within(durable); --left) {
    deliver_next();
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
  return subscribers_.add(seen.position, std::move(subscriber));
}

void DeliveryQueue::deliver_next() {
  if (const Delivery& next = deliveries_.front(); next.has_commit)
    subscribers_.notify(next.needs, next.commit.get());
  for (auto left = deliveries_.front().pushes; left > 0; --left) deliver_next_push();

  Delivery delivery = take_front(deliveries_);
  if (!delivery.done) return;
  Result& result = delivery.result;
  result.events.swap(result_events_);
  while (result.events.size() < delivery.events) result.events.push_back(take_front(events_));
  guard_.run(CallbackGuard::Inside::callback, "a result's callback",
             [&] { delivery.done(result); });
  result.events.clear();
  result.events.swap(result_events_);
}

void DeliveryQueue::deliver_next_push() {
  // Destroying a push writes to the reference counts of its ids, and may free its party.
  if (constexpr std::size_t ahead = 24; pushes_.size() > ahead) {
    prefetch_id(pushes_[ahead].to);
    if (const Party* party = party_in(pushes_[ahead])) prefetch_memory(party);
    if (const Party* party = party_in(pushes_[ahead / 2]))
      prefetch_memory(party->members.data(), party->members.size());
  }
  const Push push = take_front(pushes_);
  const auto receiver = receiver_;  // A copy, since the callback may replace itself.
  if (receiver)
    guard_.run(CallbackGuard::Inside::callback, "the push receiver", [&] { (*receiver)(push); });
}

}  // namespace partylog
