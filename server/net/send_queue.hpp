#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/functional/any_invocable.h>
#include <boost/container/devector.hpp>

namespace partylog::server {

/// Bytes that many sockets send, on any threads.
using SharedBytes = std::shared_ptr<const std::string>;

inline SharedBytes shared_bytes(std::string bytes) {
  return std::make_shared<const std::string>(std::move(bytes));
}

/// A message for one socket: its own bytes, and then any that it shares with others.
struct Outgoing {
  std::string own{};
  SharedBytes shared{};

  std::string_view rest() const { return shared ? *shared : std::string_view{}; }
  std::size_t size() const { return own.size() + rest().size(); }
};

/// A message that is made only if its turn to be sent comes.
using LazyMessage = absl::AnyInvocable<Outgoing()>;

/// A message that a later one supersedes, so it can be dropped for a slow socket.
struct DroppableMessage {
  /// May be empty. The message then sends nothing, and only replaces the `recovery` of earlier
  /// dropped ones.
  Outgoing bytes{};
  /// What to send instead, if this is the last of several that were dropped.
  std::vector<Outgoing> recovery{};
};

/// How much a message of state tells. It makes an earlier one useless that tells no more.
enum class Coverage : std::uint8_t { part, whole };

/// The messages that wait for one socket.
class SendQueue {
 public:
  /// False if the queue is already full. Players decide how large a party is, so a large message
  /// counts only in part.
  [[nodiscard]] bool add(Outgoing message);
  /// For what brings a new socket up to date. Other players decide how much that is, so it does not
  /// count towards the limit, and goes out as fast as the client reads.
  void add_opening(LazyMessage message);
  /// Drops the waiting messages of state that it makes useless.
  void add_state(LazyMessage message, Coverage coverage);
  /// Drops those that a message with `coverage` would.
  void drop_states(Coverage coverage);
  /// Turns the waiting messages of state into ordinary ones, which nothing replaces.
  void settle_states();
  /// Once one droppable message has been dropped, so are all later ones, until the queue has
  /// drained and sent the recovery.
  void add(DroppableMessage message);

  bool is_empty() const { return messages_.empty() && recovery_.empty(); }
  /// Whether a message waits that counts only in part.
  bool holds_large() const { return large_ > 0; }
  /// The queue must not be empty.
  Outgoing take();

 private:
  struct Waiting {
    Outgoing message{};
    /// If set, it gives the message.
    LazyMessage make{};
    std::size_t counted_bytes = 0;
    /// Only for a message of state.
    std::optional<Coverage> coverage{};
  };

  void push(Waiting waiting);
  Waiting counted(Outgoing message);

  /// Unlike a deque, it holds no memory while it is empty.
  boost::container::devector<Waiting> messages_;
  std::size_t bytes_ = 0;
  std::size_t large_ = 0;
  std::vector<Outgoing> recovery_;
};

}  // namespace partylog::server
