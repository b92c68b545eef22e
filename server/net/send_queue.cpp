#include "server/net/send_queue.hpp"

#include <algorithm>
#include <utility>

#include "server/limits.hpp"

namespace partylog::server {

bool SendQueue::add(Outgoing message) {
  if (bytes_ >= limits::send_queue_bytes) return false;
  push(std::move(message));
  return true;
}

void SendQueue::add_opening(Outgoing message) { messages_.push_back({std::move(message)}); }

void SendQueue::add_state(Outgoing message, Coverage coverage) {
  std::erase_if(messages_,
                [&](const Waiting& old) { return old.coverage && *old.coverage <= coverage; });
  messages_.push_back({.message = std::move(message), .coverage = coverage});
}

void SendQueue::add(DroppableMessage message) {
  if (bytes_ >= limits::presence_queue_bytes || !recovery_.empty()) {
    recovery_ = std::move(message.recovery);
  } else if (message.bytes.size() > 0) {
    push(std::move(message.bytes));
  }
}

Outgoing SendQueue::take() {
  if (messages_.empty()) {
    for (Outgoing& message : std::exchange(recovery_, {})) push(std::move(message));
  }
  Waiting next = std::move(messages_.front());
  messages_.pop_front();
  bytes_ -= next.counted_bytes;
  if (next.counted_bytes == limits::counted_message_bytes) --large_;
  return std::move(next.message);
}

void SendQueue::push(Outgoing message) {
  const std::size_t counted = std::min(message.size(), limits::counted_message_bytes);
  bytes_ += counted;
  if (counted == limits::counted_message_bytes) ++large_;
  messages_.push_back({std::move(message), counted});
}

}  // namespace partylog::server
