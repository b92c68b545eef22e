#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

namespace partylog::server {

/// A message that a later one supersedes, so it can be dropped for a slow socket.
struct DroppableMessage {
  /// May be empty. The message then sends nothing, and only replaces the `recovery` of earlier
  /// dropped ones.
  std::string bytes{};
  /// What to send instead, if this is the last of several that were dropped.
  std::vector<std::string> recovery{};
};

/// The messages that wait for one socket.
class SendQueue {
 public:
  /// False if the queue is already full. Players decide how large a party is, so a large message
  /// counts only in part.
  [[nodiscard]] bool add(std::string message);
  /// For what brings a new socket up to date. Other players decide how much that is, so it does not
  /// count towards the limit, and goes out as fast as the client reads.
  void add_opening(std::string message);
  /// For a whole state, which makes the one before it useless. That is dropped if it still waits.
  void add_state(std::string message);
  /// Once one droppable message has been dropped, so are all later ones, until the queue has
  /// drained and sent the recovery.
  void add(DroppableMessage message);

  /// Empty if nothing waits.
  std::optional<std::string> take();

 private:
  void push(std::string message);

  struct Waiting {
    std::string message;
    std::size_t counted_bytes = 0;
    bool is_state = false;
  };

  std::deque<Waiting> messages_;
  std::size_t bytes_ = 0;
  std::vector<std::string> recovery_;
};

}  // namespace partylog::server
