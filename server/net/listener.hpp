#pragma once

#include "server/net/connection.hpp"

namespace partylog::server {

/// Accepts connections, as many as the process can hold beside the log's files.
class Listener {
 public:
  /// A thread that serves connections.
  struct Station {
    asio::io_context& loop;
    Traffic& traffic;
    Connection::Handler handler;
  };

  /// Binds to `address`, which is `HOST:PORT`. Throws `InputError`. Both references must outlive
  /// it.
  Listener(asio::io_context& loop, const LiveCounter& connections, std::string_view address,
           bool loopback_only);

  /// From any thread. The other calls belong to that of `loop`.
  const Tcp::endpoint& endpoint() const { return endpoint_; }

  /// Applies to the connections that are accepted from now on.
  void use_tls(TlsContext context) { tls_ = std::move(context); }

  /// Gives the connections to `stations` in turn, until `close` is called. The first is on the
  /// listener's own loop.
  Task<> accept_all(std::vector<Station> stations);
  void close() { acceptor_.close(); }

 private:
  const LiveCounter& connections_;
  Tcp::acceptor acceptor_;
  Tcp::endpoint endpoint_ = acceptor_.local_endpoint();
  std::optional<TlsContext> tls_;
  std::vector<Station> stations_;
};

}  // namespace partylog::server
