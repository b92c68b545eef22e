#pragma once

#include <map>
#include <memory>

#include "server/limits.hpp"
#include "server/net/addresses.hpp"
#include "server/net/authorities.hpp"
#include "server/net/reply.hpp"
#include "server/net/resolver.hpp"
#include "server/net/semaphore.hpp"
#include "server/net/transport.hpp"

namespace partylog::server {

/// Sends HTTP or HTTPS requests, through libcurl on a thread of its own. It follows no redirect,
/// uses no proxy, and keeps connections while they are in demand.
class Client {
 public:
  struct Request {
    /// One that `checked_url` accepts.
    std::string url;
    /// What to post. Without it, the request is a GET.
    std::optional<std::string> body{};
    std::string_view content_type = "application/json";
    Duration timeout;
    /// For HTTPS, what was given to `trust`.
    std::string certificates{};
    /// Whether the request may be retried when a reused connection closes without an answer.
    bool may_repeat = false;
    /// Sent as `Authorization: Bearer`, unless it is empty.
    std::string bearer{};
    /// A longer reply counts as none.
    std::size_t most_reply_bytes = limits::reply_bytes;
  };

  struct Outcome {
    /// Empty if none came in time.
    std::optional<Reply> reply{};
    /// If false, the service cannot have acted on the request.
    bool was_sent = false;
    std::string failure{};
    /// Those of the reply, with their names in lower case.
    std::vector<std::pair<std::string, std::string>> headers{};

    /// Throws an `InputError` that says what went wrong, unless the status is 200.
    std::string body() &&;
  };

  /// `loop` must outlive it.
  explicit Client(asio::io_context& loop);
  ~Client();
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  /// Reads the authorities for the requests that name `certificates`, as `load_authorities` does.
  /// If that throws, any that were read before stay in use.
  void trust(const std::string& certificates) {
    authorities_[certificates] = load_authorities(certificates);
  }

  /// `url` as the start of requests to a partylog server, whose authorities are the system's.
  /// Throws `InputError`.
  std::string base_url(std::string_view url);

  Task<Outcome> send(Request request);
  /// A connection that expires at `until`. It has TLS if there are `certificates`, which are as in
  /// a request. Throws `NetError`.
  Task<std::unique_ptr<Transport>> connect(HostAndPort address,
                                           std::optional<std::string> certificates,
                                           Steady::time_point until);
  /// For a caller outside the loop: runs the loop, which must have no other work, until the
  /// outcome.
  Outcome send_and_wait(Request request);

 private:
  class Transfer;
  class Worker;

  asio::io_context& loop_;
  Resolver resolver_{loop_};
  std::map<std::string, Authorities> authorities_;
  std::size_t most_connections_;
  Semaphore turns_{limits::outgoing_requests};
  /// Started by the first request.
  std::unique_ptr<Worker> worker_;
};

}  // namespace partylog::server
