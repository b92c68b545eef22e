#include "server/net/web_socket.hpp"

#include <boost/beast/core/buffers_to_string.hpp>

#include "server/limits.hpp"
#include "server/net/request_syntax.hpp"

namespace partylog::server {
namespace {

Time steady_time() { return Time{std::chrono::floor<Duration>(Steady::now().time_since_epoch())}; }

}  // namespace

Task<> WebSocket::run(Transport connection, const WebRequest& upgrade, Receiver receive) {
  stream_.emplace(std::move(connection));
  traffic_.sockets.insert(this);
  try {
    co_await read_all(upgrade, receive);
  } catch (const NetError&) {
    drop();
  }
  traffic_.sockets.erase(this);
}

Task<> WebSocket::read_all(const WebRequest& upgrade, const Receiver& receive) {
  const asio::socket_base::send_buffer_size kernel_share{limits::send_queue_bytes / 2};
  beast::get_lowest_layer(*stream_).socket().set_option(kernel_share);
  stream_->set_option(beast::websocket::stream_base::timeout{limits::handshake_timeout,
                                                             traffic_.idle_timeout, true});
  stream_->set_option(
      beast::websocket::stream_base::decorator{[](beast::websocket::response_type& response) {
        response.set(web::field::date, http_date());
      }});
  stream_->read_message_max(limits::message_bytes);
  stream_->auto_fragment(false);
  stream_->binary(is_binary_);
  co_await stream_->async_accept(upgrade, asio::use_awaitable);
  may_write_ = true;
  start_writing();

  for (;;) {
    // A client that does not read its large answers must not be able to pile them up.
    constexpr std::chrono::milliseconds between_looks{20};
    while (receive && queue_.holds_large() && !closing_) co_await pause(loop_, between_looks);
    beast::flat_buffer message;
    co_await stream_->async_read(message, asio::use_awaitable);
    if (closing_) continue;
    if (stream_->got_binary() != is_binary_) {
      close(CloseCode::unknown_data,
            is_binary_ ? "frames come in binary messages" : "lines come in text messages");
    } else {
      co_await receive(beast::buffers_to_string(message.data()));
    }
  }
}

void WebSocket::send(Outgoing message) {
  if (closing_) return;
  if (queue_.add(std::move(message))) {
    start_writing();
    return;
  }
  ++traffic_.slow_sockets;
  queue_ = {};
  close(CloseCode::policy_error, "too slow to read what is sent");
}

void WebSocket::send(DroppableMessage message) {
  if (closing_) return;
  queue_.add(std::move(message));
  start_writing();
}

void WebSocket::send_opening(Outgoing message) {
  if (closing_) return;
  queue_.add_opening(std::move(message));
  start_writing();
}

void WebSocket::send_state(Outgoing message, Coverage coverage) {
  if (closing_) return;
  queue_.add_state(std::move(message), coverage);
  start_writing();
}

void WebSocket::close(CloseCode code, std::string_view reason) {
  if (closing_) return;
  reason = reason.substr(0, beast::websocket::reason_string::static_capacity);
  while (!is_utf8(reason)) reason.remove_suffix(1);
  closing_.emplace(code, reason);
  set_deadline();
  start_writing();
}

void WebSocket::set_deadline() {
  deadline_.expires_after(limits::handshake_timeout);
  deadline_.async_wait([weak = weak_from_this()](const boost::system::error_code& lifted) {
    if (const auto self = weak.lock(); self && !lifted) self->drop();
  });
}

void WebSocket::lift_deadline() {
  if (!closing_) deadline_.cancel();
}

void WebSocket::start_writing() {
  if (std::exchange(may_write_, false)) spawn(loop_, write_all(shared_from_this()));
}

Task<> WebSocket::write_all(std::shared_ptr<WebSocket> self) {
  try {
    RateLimiter& allowance = self->traffic_.large_messages;
    while (!self->queue_.is_empty()) {
      // Meanwhile newer states take the place of those that wait, which are then never encoded.
      const Time now = steady_time();
      if (const Duration wait = allowance.wait(self->reader_, now); wait > Duration::zero()) {
        co_await pause(self->loop_, wait);
        continue;
      }
      const Outgoing message = self->queue_.take();
      if (message.size() >= limits::counted_message_bytes) {
        allowance.spend(self->reader_,
                        RateLimiter::cost_of(message.size(), limits::pushed_bytes_per_second), now);
      }
      const std::array<asio::const_buffer, 2> parts{asio::buffer(message.own),
                                                    asio::buffer(message.rest())};
      co_await self->stream_->async_write(parts, asio::use_awaitable);
    }
    self->may_write_ = !self->closing_;
    if (self->closing_) co_await self->stream_->async_close(*self->closing_, asio::use_awaitable);
  } catch (const NetError&) {
    self->drop();
  }
}

void WebSocket::drop() {
  if (!closing_) closing_.emplace(CloseCode::abnormal);
  if (stream_) beast::get_lowest_layer(*stream_).close();
}

}  // namespace partylog::server
