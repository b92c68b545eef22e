#include "server/net/send_queue.hpp"

#include <algorithm>
#include <utility>

#include "server/limits.hpp"

namespace partylog::server {

bool SendQueue::add(Outgoing message) {
  if (bytes_ >= limits::send_queue_bytes) return false;
  push(counted(std::move(message)));
  return true;
}

void SendQueue::add_opening(LazyMessage message) { push({.make = std::move(message)}); }

void SendQueue::add_state(LazyMessage message, Coverage coverage) {
  drop_states(coverage);
  push({.make = std::move(message), .coverage = coverage});
}

void SendQueue::drop_states(Coverage coverage) {
  const auto is_useless = [&](const Waiting& old) {
    return old.coverage && *old.coverage <= coverage;
  };
  messages_.erase(std::ranges::remove_if(messages_, is_useless).begin(), messages_.end());
}

void SendQueue::settle_states() {
  for (Waiting& waiting : messages_) {
    if (waiting.coverage) waiting = counted(waiting.make());
  }
}

void SendQueue::add(DroppableMessage message) {
  if (bytes_ >= limits::presence_queue_bytes || !recovery_.empty()) {
    recovery_ = std::move(message.recovery);
  } else if (message.bytes.size() > 0) {
    push(counted(std::move(message.bytes)));
  }
}

Outgoing SendQueue::take() {
  if (messages_.empty()) {
    for (Outgoing& message : std::exchange(recovery_, {})) push(counted(std::move(message)));
  }
  Waiting next = std::move(messages_.front());
  messages_.pop_front();
  if (messages_.empty()) decltype(messages_){}.swap(messages_);
  bytes_ -= next.counted_bytes;
  if (next.counted_bytes == limits::counted_message_bytes) --large_;
  return next.make ? next.make() : std::move(next.message);
}

void SendQueue::push(Waiting waiting) {
  constexpr std::size_t usual_messages = 4;
  if (messages_.capacity() == 0) messages_.reserve_back(usual_messages);
  messages_.push_back(std::move(waiting));
}

SendQueue::Waiting SendQueue::counted(Outgoing message) {
  const std::size_t bytes = std::min(message.size(), limits::counted_message_bytes);
  bytes_ += bytes;
  if (bytes == limits::counted_message_bytes) ++large_;
  return {.message = std::move(message), .counted_bytes = bytes};
}

}  // namespace partylog::server
