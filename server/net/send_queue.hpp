#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

namespace partylog::server {

/// A message that a later one makes up for, so that a slow socket can do without it.
struct DroppableMessage {
  /// May be empty, which only clears the recovery of earlier ones.
  std::string bytes{};
  /// What to send instead, if this is the last of several that were dropped.
  std::vector<std::string> recovery{};
};

/// The messages that wait for one socket.
class SendQueue {
 public:
  /// False if the queue is full. It is judged without `message`, so one of any size can pass.
  [[nodiscard]] bool add(std::string message);
  /// Once one has been dropped, all are, until the queue is empty and has sent the recovery.
  void add(DroppableMessage message);

  /// Empty if nothing waits.
  std::optional<std::string> take();

 private:
  void push(std::string message);

  std::deque<std::string> messages_;
  std::size_t bytes_ = 0;
  std::vector<std::string> recovery_;
};

}  // namespace partylog::server
