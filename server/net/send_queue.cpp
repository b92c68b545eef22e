#include "server/net/send_queue.hpp"

#include <utility>

#include "server/limits.hpp"

namespace partylog::server {

bool SendQueue::add(std::string message) {
  if (bytes_ >= limits::send_queue_bytes) return false;
  push(std::move(message));
  return true;
}

void SendQueue::add_opening(std::string message) {
  messages_.push_back({std::move(message), false});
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
  if (next.is_counted) bytes_ -= next.message.size();
  return std::move(next.message);
}

void SendQueue::push(std::string message) {
  bytes_ += message.size();
  messages_.push_back({std::move(message)});
}

}  // namespace partylog::server
