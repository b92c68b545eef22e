#pragma once

#include <functional>

#include "server/limits.hpp"
#include "server/net/traffic.hpp"
#include "server/net/transport.hpp"

namespace partylog::server {

/// One client's HTTP connection. It reads requests, and knows nothing of what they mean.
class Connection {
 public:
  /// Must end with one call to `respond`, `begin_stream` or `upgrade`.
  using Handler = std::function<Task<>(Connection&)>;

  Connection(Traffic& traffic, Transport transport);

  /// Gives each request to `handle`, until the client has gone. Throws `NetError`.
  Task<> serve(const Handler& handle);

  /// The request that is being handled.
  WebRequest& request() { return request_; }
  const asio::ip::address& peer() const { return peer_; }

  /// Any thread may ask this while the handler waits for something else.
  bool has_peer_closed();

  /// Does not throw if the client has gone.
  Task<> respond(Response response, bool may_keep_alive = true);
  /// In place of `respond`: starts a body that lasts until the connection closes.
  void begin_stream(Response response);
  /// Sends more of it. False if the client has gone, or has not read for the idle timeout.
  Task<bool> stream(std::string_view bytes);
  /// Gives up the transport, for a WebSocket.
  Transport upgrade();

 private:
  /// Reads the next request. Returns a refusal if the request cannot be read unambiguously.
  Task<std::optional<Reply>> read();
  Task<> refuse_and_close(Reply refusal);

  Traffic& traffic_;
  Transport stream_;
  asio::ip::address peer_;
  beast::flat_buffer buffer_{limits::header_bytes + limits::body_bytes};
  WebRequest request_;
  bool is_kept_alive_ = true;
};

/// Refuses a client because there are too many connections. It does not block.
void reject_connection(Tcp::socket socket);

}  // namespace partylog::server
