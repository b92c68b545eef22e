#pragma once

#include <boost/beast/websocket/stream.hpp>

#include "server/net/large_messages.hpp"
#include "server/net/send_queue.hpp"
#include "server/net/transport.hpp"

namespace partylog::server {

using CloseCode = beast::websocket::close_code;

/// A WebSocket with a bounded send queue. The messages of one turn of the loop go out in one write.
/// Those that are sent before the handshake wait for it.
class WebSocket : public std::enable_shared_from_this<WebSocket> {
 public:
  /// It is no coroutine, since an idle socket would keep the frames.
  class Receiver {
   public:
    /// `message` lasts until the next `receive`.
    virtual void on_message(std::string_view message) = 0;
    /// The socket has dropped what was queued.
    virtual void on_closed() = 0;

   protected:
    ~Receiver() = default;
  };

  /// Messages in both directions are binary, or else text. The references must outlive it.
  WebSocket(asio::io_context& loop, Traffic& traffic, LargeMessages& large, bool is_binary)
      : loop_(loop), traffic_(traffic), large_(large), is_binary_(is_binary) {}
  ~WebSocket();
  WebSocket(const WebSocket&) = delete;
  WebSocket& operator=(const WebSocket&) = delete;

  /// Answers `upgrade`.
  Task<> accept(Transport connection, const WebRequest& upgrade);
  /// Has `receiver` called once, later. It keeps the receiver until then, which must keep the
  /// socket.
  void receive(std::shared_ptr<Receiver> receiver);

  /// Closes the socket instead if its queue is full.
  void send(Outgoing message);
  void send(std::string message) { send(Outgoing{std::move(message)}); }
  /// For the other ways to send. `edit` gets the `SendQueue`, unless the socket is closing.
  void queue(const auto& edit) {
    if (closing_) return;
    edit(queue_);
    write_soon();
  }
  /// Sends a ping, and calls `answered` at the next pong, unless the socket has gone by then.
  void ping(std::function<void()> answered);
  /// Sockets with the same reader share one allowance for large messages.
  void set_reader(PlayerId reader) { reader_ = std::move(reader); }
  /// Closes the socket after the queued messages have been sent. A long `reason` is cut short.
  void close(CloseCode code, std::string_view reason);
  bool is_closing() const { return closing_ != nullptr; }

  /// Drops the connection unless `lift_deadline` comes soon. Call these only after `accept`.
  void set_deadline() { stream_->next_layer().expires_after(limits::handshake_timeout); }
  void lift_deadline();

 private:
  /// Without compression, which takes much memory for each socket.
  using Stream = beast::websocket::stream<Transport, false>;

  void read(std::shared_ptr<Receiver> receiver);
  void take(std::shared_ptr<Receiver> receiver);
  void write_soon();
  void write();
  /// Moves messages from the queue to the transport. Returns how long the next has to wait.
  Duration fill_transport();
  void drop();

  asio::io_context& loop_;
  Traffic& traffic_;
  LargeMessages& large_;
  bool is_binary_;
  bool may_write_ = false;
  bool owes_ping_ = false;
  std::optional<Stream> stream_;
  PlayerId reader_;
  std::string received_;
  SendQueue queue_;
  /// A large message goes out in fragments, so that no socket needs a copy of it.
  Outgoing current_;
  std::size_t written_ = 0;
  std::unique_ptr<const beast::websocket::close_reason> closing_;
};

}  // namespace partylog::server
