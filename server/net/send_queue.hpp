#pragma once

#include <deque>
#include <optional>

#include "server/api/notice.hpp"

namespace partylog::server {

/// The messages that wait for one socket.
class SendQueue {
 public:
  /// False if the queue is full. It is judged without `message`, so one of any size can pass.
  [[nodiscard]] bool add(std::string message);
  /// Once one is dropped so are all, until the queue has run empty and made up for them.
  void add(notice::Presence presence);

  /// Empty if nothing waits.
  std::optional<std::string> take();

 private:
  void push(std::string message);

  std::deque<std::string> messages_;
  std::size_t bytes_ = 0;
  std::vector<std::string> recovery_;
};

}  // namespace partylog::server
