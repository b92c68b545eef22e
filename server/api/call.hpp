#pragma once

#include <memory>
#include <optional>
#include <string>

#include <partylog/log/commands.hpp>

#include "server/net/reply.hpp"

namespace partylog::server {

struct Service;

/// What a service has made of a call without the state.
struct ParsedCall {
  virtual ~ParsedCall() = default;

  /// What the engine will be asked, if that is known already.
  virtual const Request* request() const = 0;
};

/// An authenticated client's request to the writer. It is still in its protocol's terms, because
/// translating it needs the writer's state, and the writer may be on another node.
struct Call {
  /// The service defines what the other fields mean.
  const Service* service = nullptr;
  PlayerId player{};
  std::string operation{};
  std::string key{};
  /// The client's address, in the form under which wrong join codes are counted. Empty if a proxy
  /// hides it.
  std::string source{};
  std::string body{};
  /// The `Validity::since` of the player's token. Empty if the server itself makes the call.
  std::optional<Time> token_since{};

  // These stay on the node.
  enum class Via : std::uint8_t { http, socket, edge };
  Via via = Via::http;
  std::shared_ptr<ParsedCall> parsed{};
};

struct CallResult {
  Reply reply{};
  /// The last commit that the reply may show.
  Position position{};
  /// The writer's time. It and `client_rate` are zero if the call did not reach a state.
  Time at{};
  int client_rate = 0;
  /// Whether it counts as one of the player's queries. A command has a rate limit of its own.
  bool is_query = true;
};

/// A call on the engine's thread, which an I/O thread waits for.
class PendingCall {
 public:
  Call call;
  CallResult result;

  /// Nothing may touch it after this.
  virtual void send_back() = 0;

 protected:
  ~PendingCall() = default;
};

struct SendBackUnanswered {
  void operator()(PendingCall* pending) const {
    pending->result = {outcome_unknown()};
    pending->send_back();
  }
};

/// Whoever holds it owes the answer. One that is dropped has an unknown outcome.
using CallHandle = std::unique_ptr<PendingCall, SendBackUnanswered>;

/// Answers with the result that it has.
inline void answer(CallHandle handle) { handle.release()->send_back(); }

inline void answer(CallHandle handle, Reply reply) {
  handle->result = {std::move(reply)};
  answer(std::move(handle));
}

}  // namespace partylog::server
