#pragma once

#include <list>

#include "server/net/asio.hpp"

namespace partylog::server {

/// Lets so many coroutines at a time have a turn. The others wait, and get theirs in order.
class Semaphore {
 public:
  explicit Semaphore(std::size_t turns) : turns_(turns) {}

  bool try_acquire() {
    if (taken_ == turns_) return false;
    ++taken_;
    return true;
  }

  /// For when `try_acquire` has just failed. False if no turn came within `patience`.
  Task<bool> wait(asio::io_context& loop, Steady::duration patience) {
    Latch latch{loop, Steady::now() + patience};
    const auto place = waiting_.insert(waiting_.end(), &latch);
    const bool has_turn = co_await latch.wait();
    if (!has_turn) waiting_.erase(place);
    co_return has_turn;
  }

  void release() {
    if (waiting_.empty()) {
      --taken_;
      return;
    }
    waiting_.front()->open();
    waiting_.pop_front();
  }

 private:
  std::size_t turns_;
  std::size_t taken_ = 0;
  /// Empty unless all turns are taken.
  std::list<Latch*> waiting_;
};

}  // namespace partylog::server
