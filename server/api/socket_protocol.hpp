#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include <partylog/engine/push.hpp>

#include "server/api/call.hpp"
#include "server/api/shared_push.hpp"
#include "server/api/ticket_history.hpp"
#include "server/net/reply.hpp"
#include "server/net/send_queue.hpp"

namespace partylog::server {

/// What a commit means for one socket.
namespace notice {

/// The socket's session is now in the log. Earlier notices are not meant for this socket.
struct Opened {};
/// The log has ended the socket's session. To an edge it says that this node no longer writes.
struct Ended {};
/// The rule `heartbeat_timeout`, as the session opens and whenever the rules change.
struct HeartbeatTimeout {
  Duration timeout;
};
struct Message {
  Outgoing bytes;
  /// It comes from the commit that has opened the session.
  bool is_opening = false;
};
using Droppable = DroppableMessage;
/// A push that the socket's own thread has yet to encode.
struct Pushed {
  Push push;
  bool is_opening = false;
};
/// The party or its presence, which a later one replaces if the socket has not yet taken it.
struct PartyState {
  std::shared_ptr<SharedPush> push;
};

// These come from no commit.

/// The identity provider's keys have changed.
struct NewKeys {};
struct Stopping {};
/// For an edge: a frame of the log that has become durable.
struct Durable {
  SharedBytes frame;
};
/// For an edge: a party's message to some of its players.
struct Relayed {
  std::vector<PlayerId> to;
  SharedBytes message;
};

}  // namespace notice

using Notice = std::variant<notice::Opened, notice::Ended, notice::Message, notice::Droppable,
                            notice::Pushed, notice::PartyState, notice::NewKeys, notice::Stopping,
                            notice::Durable, notice::Relayed, notice::HeartbeatTimeout>;

/// A commit, with the state just after it.
struct CommitContext {
  const Commit& commit;
  const State& state;
  const TicketHistory& history;
  mutable std::map<std::pair<std::string_view, PartyId>, SharedBytes> made{};

  /// The bytes that this commit has for every member of `party` under the name `kind`, which is a
  /// literal. `make` is called only the first time.
  SharedBytes share(std::string_view kind, PartyId party, const auto& make) const {
    SharedBytes& bytes = made[{kind, party}];
    if (!bytes) bytes = shared_bytes(make());
    return bytes;
  }
};

/// What a client's message asks for.
namespace inbound {

/// On a socket that is signed in already, it replaces the player's token.
struct SignIn {
  /// Empty for a guest.
  std::string token;
  /// Builds the message for a client who is accepted. A guest's `player` is empty.
  std::string (*welcome)(std::string_view player);
  /// Builds the message for a client whose token is refused.
  std::string (*rejection)(std::string_view cause);
};
struct Invoke {
  /// The session fills in its player and source.
  Call call;
  std::function<std::string(const Reply&)> encode_reply;
};
/// The decoder can answer the message by itself.
struct Answer {
  std::string message;
};
/// The client has broken the protocol. It is sent `message`, and its socket is closed.
struct Violation {
  std::string message;
  std::string reason;
};

}  // namespace inbound

using Inbound = std::variant<inbound::SignIn, inbound::Invoke, inbound::Answer, inbound::Violation>;

/// The token in `message`, if that is `{"token":"..."}` with no other field.
inline std::optional<std::string> new_token_in(const json::object& message) {
  const json::value* token = message.size() == 1 ? message.if_contains("token") : nullptr;
  if (token == nullptr || !token->is_string()) return std::nullopt;
  return std::string{token->get_string()};
}

/// Reads the messages of one socket.
class Decoder {
 public:
  virtual ~Decoder() = default;

  /// `message` must last until `next` is empty.
  virtual void feed(std::string_view message) = 0;
  /// Empty until more has been fed.
  virtual std::optional<Inbound> next() = 0;
};

/// How a protocol uses a WebSocket. These functions only translate, and do no I/O.
struct SocketProtocol {
  /// Null if its clients get the pushes as they are.
  std::vector<Notice> (*notices_for)(const Push& push, const CommitContext& context) = nullptr;
  /// The notices that bring a member of `party` up to date when the log has a new writer. May be
  /// null.
  std::vector<Notice> (*resync)(const PartyRecord& party, const CommitContext& context) = nullptr;
  std::unique_ptr<Decoder> (*make_decoder)();
  /// If not null, it is called for the player just before their session is ended.
  const Service* on_close = nullptr;
  /// The message that asks for a new token. Empty if the protocol's clients would not know it.
  std::string_view token_reminder{};
  bool is_binary = false;
  bool takes_party_messages = false;
  /// Whether answering a ping counts as a heartbeat. A hidden browser tab can do no more.
  bool beats_by_ping = false;
  /// Whether a client that has its party is sent only what changes in that.
  bool takes_changes = false;
};

}  // namespace partylog::server
