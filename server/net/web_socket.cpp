#include "server/net/web_socket.hpp"

#include "server/limits.hpp"
#include "server/net/request_syntax.hpp"

namespace partylog::server {
namespace {

constexpr std::size_t bytes_of_a_write = limits::send_queue_bytes / 2;
/// What an idle socket keeps for its next message. Beast would choose a larger buffer.
constexpr std::size_t usual_message_bytes = 167;

void call_after(asio::io_context& loop, Duration wait, std::function<void()> work) {
  const auto timer = std::make_shared<asio::steady_timer>(loop, wait);
  timer->async_wait([timer, work = std::move(work)](NetFailure /*none*/) { work(); });
}

}  // namespace

WebSocket::~WebSocket() {
  if (stream_) --traffic_.totals.sockets;
}

Task<> WebSocket::accept(Transport connection, const WebRequest& upgrade) {
  Stream& stream = stream_.emplace(std::move(connection));
  ++traffic_.totals.sockets;
  if (closing_) set_deadline();
  stream.set_option(beast::websocket::stream_base::timeout{limits::handshake_timeout,
                                                           traffic_.idle_timeout, true});
  stream.set_option(
      beast::websocket::stream_base::decorator{[](beast::websocket::response_type& response) {
        response.set(web::field::date, http_date());
      }});
  stream.read_message_max(limits::message_bytes);
  stream.auto_fragment(false);
  stream.binary(is_binary_);
  try {
    beast::get_lowest_layer(stream).set_option(
        asio::socket_base::send_buffer_size{bytes_of_a_write});
    co_await stream.async_accept(upgrade, asio::use_awaitable);
    may_write_ = true;
    write_soon();
  } catch (const NetError&) {
    drop();
  }
}

void WebSocket::receive(std::shared_ptr<Receiver> receiver) {
  // A client that does not read its large answers must not be able to pile them up.
  if (queue_.holds_large() && !closing_) {
    constexpr std::chrono::milliseconds between_looks{20};
    call_after(loop_, between_looks, [this, receiver] { receive(receiver); });
    return;
  }
  if (received_.capacity() > usual_message_bytes) std::string{}.swap(received_);
  received_.clear();
  read(std::move(receiver));
}

void WebSocket::read(std::shared_ptr<Receiver> receiver) {
  const std::size_t size = received_.size();
  received_.resize(std::max(2 * size, usual_message_bytes));
  stream_->async_read_some(
      asio::buffer(received_) + size,
      [this, size, receiver = std::move(receiver)](NetFailure failure, std::size_t bytes) mutable {
        received_.resize(size + bytes);
        if (failure) {
          drop();
          receiver->on_closed();
        } else {
          stream_->is_message_done() ? take(std::move(receiver)) : read(std::move(receiver));
        }
      });
}

void WebSocket::take(std::shared_ptr<Receiver> receiver) {
  if (stream_->got_binary() != is_binary_) {
    close(CloseCode::unknown_data,
          is_binary_ ? "frames come in binary messages" : "lines come in text messages");
  }
  closing_ ? receive(std::move(receiver)) : receiver->on_message(received_);
}

void WebSocket::send(Outgoing message) {
  if (closing_) return;
  if (queue_.add(std::move(message))) {
    write_soon();
    return;
  }
  ++traffic_.totals.slow_sockets;
  queue_ = {};
  close(CloseCode::policy_error, "too slow to read what is sent");
}

void WebSocket::ping(std::function<void()> answered) {
  if (closing_ || !stream_) return;
  stream_->control_callback([answered = std::move(answered)](beast::websocket::frame_type kind,
                                                             std::string_view /*payload*/) mutable {
    if (kind == beast::websocket::frame_type::pong && answered) std::exchange(answered, {})();
  });
  owes_ping_ = true;
  write_soon();
}

void WebSocket::close(CloseCode code, std::string_view reason) {
  if (closing_) return;
  closing_ = std::make_unique<beast::websocket::close_reason>(
      code, cut_short(reason, beast::websocket::reason_string::static_capacity));
  if (stream_) set_deadline();
  write_soon();
}

void WebSocket::lift_deadline() {
  if (!closing_) stream_->next_layer().expires_never();
}

void WebSocket::write_soon() {
  if (std::exchange(may_write_, false))
    asio::post(loop_, [self = shared_from_this()] { self->write(); });
}

void WebSocket::write() {
  if (!stream_->is_open()) return;
  if (NetFailure failure; std::exchange(owes_ping_, false)) stream_->ping({}, failure);
  const Duration wait = fill_transport();
  if (Transport& transport = stream_->next_layer(); !transport.flush()) {
    transport.async_flush([self = shared_from_this()](NetFailure failure, std::size_t /*none*/) {
      failure ? self->drop() : self->write();
    });
  } else if (current_.size() > 0 || !queue_.is_empty()) {
    call_after(loop_, wait, [self = shared_from_this()] { self->write(); });
  } else if (closing_) {
    stream_->async_close(*closing_, [self = shared_from_this()](NetFailure failure) {
      if (failure) self->drop();
    });
  } else {
    may_write_ = true;
  }
}

Duration WebSocket::fill_transport() {
  for (NetFailure failure; stream_->next_layer().unsent() < bytes_of_a_write;) {
    if (current_.size() == 0) {
      if (queue_.is_empty()) break;
      // Meanwhile newer states take the place of those that wait, which are then never encoded.
      if (const Duration wait = large_.wait(reader_); wait > Duration::zero()) return wait;
      current_ = queue_.take();
      large_.count(reader_, current_.size());
    }
    const auto own = asio::buffer(asio::buffer(current_.own) + written_, bytes_of_a_write);
    const std::size_t shared_written = written_ - std::min(written_, current_.own.size());
    const std::array<asio::const_buffer, 2> parts{
        own, asio::buffer(asio::buffer(current_.rest()) + shared_written,
                          bytes_of_a_write - own.size())};
    written_ += asio::buffer_size(parts);
    const bool is_last = written_ == current_.size();
    stream_->write_some(is_last, parts, failure);
    if (!is_last) continue;
    std::exchange(current_, {});
    written_ = 0;
  }
  return Duration::zero();
}

void WebSocket::drop() {
  if (!closing_) closing_ = std::make_unique<beast::websocket::close_reason>(CloseCode::abnormal);
  queue_ = {};
  stream_->next_layer().close();
}

}  // namespace partylog::server
