#pragma once

#include <boost/beast/websocket/stream.hpp>

#include "server/net/send_queue.hpp"
#include "server/net/traffic.hpp"
#include "server/net/transport.hpp"

namespace partylog::server {

using CloseCode = beast::websocket::close_code;

/// A WebSocket with a bounded send queue. Messages sent before the handshake are queued until it
/// completes.
class WebSocket : public std::enable_shared_from_this<WebSocket> {
 public:
  using Receiver = std::function<Task<>(std::string message)>;

  /// Messages in both directions are binary, or else text.
  WebSocket(asio::io_context& loop, Traffic& traffic, bool is_binary)
      : loop_(loop), traffic_(traffic), is_binary_(is_binary), deadline_(loop) {}

  /// Answers `upgrade`, and passes each message to `receive` until the socket has closed.
  Task<> run(Transport connection, const WebRequest& upgrade, Receiver receive);

  /// Closes the socket instead if its queue is full.
  void send(Outgoing message);
  void send(std::string message) { send(Outgoing{std::move(message)}); }
  void send(DroppableMessage message);
  /// As `SendQueue::add_opening`.
  void send_opening(Outgoing message);
  void send_state(Outgoing message, Coverage coverage);
  /// Sockets with the same reader share one allowance for large messages.
  void set_reader(std::string reader) { reader_ = std::move(reader); }
  /// Closes the socket after the queued messages have been sent. A long `reason` is cut short.
  void close(CloseCode code, std::string_view reason);
  bool is_closing() const { return closing_.has_value(); }

  /// Drops the connection unless `lift_deadline` comes soon.
  void set_deadline();
  void lift_deadline();

 private:
  /// Without compression, which takes much memory for each socket.
  using Stream = beast::websocket::stream<Transport, false>;

  Task<> read_all(const WebRequest& upgrade, const Receiver& receive);
  void start_writing();
  static Task<> write_all(std::shared_ptr<WebSocket> self);
  void drop();

  asio::io_context& loop_;
  Traffic& traffic_;
  bool is_binary_;
  std::optional<Stream> stream_;
  std::string reader_;
  SendQueue queue_;
  bool may_write_ = false;
  std::optional<beast::websocket::close_reason> closing_;
  asio::steady_timer deadline_;
};

}  // namespace partylog::server
