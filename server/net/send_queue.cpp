#include "server/net/send_queue.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "server/limits.hpp"

namespace partylog::server {

bool SendQueue::add(std::string message) {
  if (bytes_ >= limits::send_queue_bytes) return false;
  push(std::move(message));
  return true;
}

void SendQueue::add_opening(std::string message) { messages_.push_back({std::move(message)}); }

void SendQueue::add_state(std::string message) {
  std::erase_if(messages_, std::mem_fn(&Waiting::is_state));
  messages_.push_back({.message = std::move(message), .is_state = true});
}

void SendQueue::add(DroppableMessage message) {
  if (bytes_ >= limits::presence_queue_bytes || !recovery_.empty()) {
    recovery_ = std::move(message.recovery);
  } else if (!message.bytes.empty()) {
    push(std::move(message.bytes));
  }
}

std::optional<std::string> SendQueue::take() {
  if (messages_.empty()) {
    for (std::string& message : std::exchange(recovery_, {})) push(std::move(message));
  }
  if (messages_.empty()) return std::nullopt;
  Waiting next = std::move(messages_.front());
  messages_.pop_front();
  bytes_ -= next.counted_bytes;
  return std::move(next.message);
}

void SendQueue::push(std::string message) {
  const std::size_t counted = std::min(message.size(), limits::counted_message_bytes);
  bytes_ += counted;
  messages_.push_back({std::move(message), counted});
}

}  // namespace partylog::server
