#pragma once

#include <memory>

#include "server/net/asio.hpp"
#include "server/net/reply.hpp"

namespace partylog::server {

/// Posts JSON over HTTP or HTTPS, through libcurl on a thread of its own. It follows no redirect,
/// uses no proxy, and keeps connections while they are in demand.
class Client {
 public:
  struct Post {
    std::string url;
    std::string body;
    Duration timeout;
    /// Sent as a bearer token, unless it is empty.
    Secret key{};
    /// A PEM file of the authorities to trust; empty for the system's.
    std::string certificates{};
    /// Whether the request may be retried when a reused connection closes without an answer.
    bool may_repeat = false;
  };

  struct Outcome {
    /// Empty if none came in time.
    std::optional<Reply> reply{};
    /// If false, the service cannot have acted on the request.
    bool was_sent = false;
    std::string failure{};
  };

  /// `loop` must outlive it.
  explicit Client(asio::io_context& loop);
  ~Client();
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  Task<Outcome> post(Post post);

 private:
  class Transfer;
  class Worker;

  asio::io_context& loop_;
  std::size_t most_connections_;
  std::size_t under_way_ = 0;
  /// Started by the first post.
  std::unique_ptr<Worker> worker_;
};

}  // namespace partylog::server
