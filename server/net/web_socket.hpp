#pragma once

#include <boost/beast/websocket/stream.hpp>

#include "server/net/beast.hpp"
#include "server/net/send_queue.hpp"
#include "server/site.hpp"

namespace partylog::server {

using CloseCode = beast::websocket::close_code;

/// A WebSocket, and the session that it is for its player.
class Socket final : public Sink, public std::enable_shared_from_this<Socket> {
 public:
  Socket(Site& site, const Dialect& dialect);

  /// Opens the player's session. Whatever comes of that, `sign_out` must follow.
  Task<Reply> sign_in(PlayerId player);
  Task<> sign_out();

  /// Answers `upgrade`, and until the socket has closed gives each message to `receive`. With that
  /// all messages are binary; without, those sent are text and those received are passed over.
  using Receiver = std::function<Task<>(std::string message)>;
  Task<> converse(Tcp::socket connection, const WebRequest& upgrade, Receiver receive);

  /// Closes the socket instead if its queue is full.
  void send(std::string message);
  /// Is sent when the session opens, ahead of all that the log has to tell.
  void greet_with(std::string message) { greeting_ = std::move(message); }
  /// After what has been sent.
  void close(CloseCode code, std::string_view reason);
  bool is_closing() const { return closing_.has_value(); }

  /// Drops the connection unless `lift_deadline` comes soon.
  void set_deadline();
  void lift_deadline();

  void receive(Notice notice) override;

 private:
  /// Without compression, which takes much memory for each socket.
  using Stream = beast::websocket::stream<beast::tcp_stream, false>;

  Task<> read_all(const WebRequest& upgrade, const Receiver& receive);
  void start_writing();
  static Task<> write_all(std::shared_ptr<Socket> self);
  void drop();

  Site& site_;
  const Dialect& dialect_;
  std::string session_;
  PlayerId player_;
  std::string greeting_;
  enum class Record : std::uint8_t { none, awaited, open, ended } record_ = Record::none;
  std::optional<Latch> opened_;

  std::optional<Stream> stream_;
  SendQueue queue_;
  bool may_write_ = false;
  std::optional<beast::websocket::close_reason> closing_;
  asio::steady_timer deadline_;
};

}  // namespace partylog::server
