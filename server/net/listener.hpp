#pragma once

#include "server/net/connection.hpp"

namespace partylog::server {

/// Accepts connections, as many as the process can hold beside the log's files.
class Listener {
 public:
  /// Binds to `address`, which is `HOST:PORT`. Throws `InputError`.
  Listener(asio::io_context& loop, Traffic& traffic, std::string_view address, bool loopback_only);

  Tcp::endpoint endpoint() const { return acceptor_.local_endpoint(); }

  /// Applies to the connections that are accepted from now on.
  void use_tls(TlsContext context) { tls_ = std::move(context); }

  /// Accepts connections until `close` is called.
  Task<> accept_all(Connection::Handler handler);
  void close() { acceptor_.close(); }

 private:
  Task<> serve(Tcp::socket socket, LiveCounter::Mark mark);

  asio::io_context& loop_;
  Traffic& traffic_;
  Tcp::acceptor acceptor_;
  std::optional<TlsContext> tls_;
  Connection::Handler handler_;
};

}  // namespace partylog::server
