#pragma once

#include <functional>
#include <span>
#include <vector>

#include "server/net/asio.hpp"

namespace partylog::server {

/// Carries items from one thread's loop to another's, in order. Those of one turn of the first loop
/// go together, so the threads meet once for all of them.
template <class Item>
class Conveyor {
 public:
  /// It must live until both loops have stopped. `take` runs on `to`, and may move from the items.
  Conveyor(asio::io_context& from, asio::io_context& to, std::function<void(std::span<Item>)> take)
      : from_(from), to_(to), take_(std::move(take)) {}

  template <class Made>
  void add(Made&& item) {
    if (items_.empty()) {
      items_.reserve(last_size_);
      asio::post(from_, [this] { send(); });
    }
    items_.emplace_back(std::forward<Made>(item));
  }

 private:
  void send() {
    constexpr std::size_t most_reserved = 1024;
    last_size_ = std::min(items_.size(), most_reserved);
    asio::post(to_, [this, items = std::exchange(items_, {})]() mutable { take_(items); });
  }

  asio::io_context& from_;
  asio::io_context& to_;
  std::function<void(std::span<Item>)> take_;
  std::vector<Item> items_;
  std::size_t last_size_ = 0;
};

}  // namespace partylog::server
