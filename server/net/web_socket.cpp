#include "server/net/web_socket.hpp"

#include <boost/beast/core/buffers_to_string.hpp>

#include "server/limits.hpp"

namespace partylog::server {

Socket::Socket(Site& site, const Dialect& dialect)
    : site_(site), dialect_(dialect), session_(site.node.new_session()), deadline_(site.loop) {}

Task<Reply> Socket::sign_in(PlayerId player) {
  player_ = std::move(player);
  record_ = Record::awaited;
  site_.node.sessions().add(player_, {session_, &dialect_, weak_from_this()});
  Call connect{.service = Service::connect, .player = player_, .key = session_};
  Reply reply = co_await site_.call(std::move(connect));
  if (reply.succeeded() && record_ == Record::awaited) {
    // Another node has written it, and this one has yet to read that.
    if (!co_await opened_.emplace(site_.loop, Steady::now() + limits::formality).wait())
      reply = outcome_unknown();
  }
  if (reply.succeeded()) co_return reply;
  if (reply.status != Status::gateway_timeout) record_ = Record::none;
  co_return reply;
}

Task<> Socket::sign_out() {
  constexpr std::chrono::milliseconds between_tries{250};
  site_.node.sessions().remove(player_, session_);
  // At a stop the sessions stay on record, so that a restart gives their players a fresh grace.
  while ((record_ == Record::awaited || record_ == Record::open) && !site_.is_stopping) {
    Call disconnect{.service = Service::disconnect, .player = player_, .key = session_};
    const Reply reply = co_await site_.call(std::move(disconnect));
    if (!reply.retry_after) break;
    co_await pause(site_.loop, between_tries);
  }
}

Task<> Socket::converse(Tcp::socket connection, const WebRequest& upgrade, Receiver receive) {
  stream_.emplace(std::move(connection));
  site_.sockets[session_] = weak_from_this();
  try {
    co_await read_all(upgrade, receive);
  } catch (const NetError&) {
    drop();
  }
  site_.sockets.erase(session_);
}

Task<> Socket::read_all(const WebRequest& upgrade, const Receiver& receive) {
  const asio::socket_base::send_buffer_size kernel_share{limits::send_queue_bytes / 2};
  get_lowest_layer(*stream_).socket().set_option(kernel_share);
  stream_->set_option(
      beast::websocket::stream_base::timeout{limits::formality, site_.config.idle_timeout, true});
  stream_->read_message_max(limits::message_bytes);
  stream_->auto_fragment(false);
  stream_->binary(static_cast<bool>(receive));
  co_await stream_->async_accept(upgrade, asio::use_awaitable);
  may_write_ = true;
  start_writing();

  for (;;) {
    beast::flat_buffer message;
    co_await stream_->async_read(message, asio::use_awaitable);
    if (!receive || closing_) continue;
    if (stream_->got_text()) {
      close(CloseCode::unknown_data, "frames come in binary messages");
    } else {
      co_await receive(beast::buffers_to_string(message.data()));
    }
  }
}

void Socket::send(std::string message) {
  if (closing_) return;
  if (queue_.add(std::move(message))) {
    start_writing();
    return;
  }
  ++site_.slow_sockets;
  queue_ = {};
  close(CloseCode::policy_error, "too slow to read what is sent");
}

void Socket::close(CloseCode code, std::string_view reason) {
  if (closing_) return;
  closing_.emplace(code, reason);
  set_deadline();
  start_writing();
}

void Socket::set_deadline() {
  deadline_.expires_after(limits::formality);
  deadline_.async_wait([weak = weak_from_this()](const boost::system::error_code& lifted) {
    if (const auto self = weak.lock(); self && !lifted) self->drop();
  });
}

void Socket::lift_deadline() {
  if (!closing_) deadline_.cancel();
}

void Socket::receive(Notice notice) {
  if (std::holds_alternative<notice::Opened>(notice) && record_ == Record::awaited) {
    record_ = Record::open;
    if (opened_) opened_->open();
    if (!greeting_.empty()) send(std::exchange(greeting_, {}));
  }
  if (record_ != Record::open || closing_) return;
  if (auto* message = std::get_if<notice::Message>(&notice)) {
    send(std::move(message->bytes));
  } else if (auto* presence = std::get_if<notice::Presence>(&notice)) {
    queue_.add(std::move(*presence));
    start_writing();
  } else if (std::holds_alternative<notice::Ended>(notice)) {
    record_ = Record::ended;
    close(CloseCode::going_away, "the session has ended");
  }
}

void Socket::start_writing() {
  if (std::exchange(may_write_, false)) spawn(site_.loop, write_all(shared_from_this()));
}

Task<> Socket::write_all(std::shared_ptr<Socket> self) {
  try {
    while (const std::optional<std::string> message = self->queue_.take())
      co_await self->stream_->async_write(asio::buffer(*message), asio::use_awaitable);
    self->may_write_ = !self->closing_;
    if (self->closing_) co_await self->stream_->async_close(*self->closing_, asio::use_awaitable);
  } catch (const NetError&) {
    self->drop();
  }
}

void Socket::drop() {
  if (!closing_) closing_.emplace(CloseCode::abnormal);
  if (stream_) get_lowest_layer(*stream_).close();
}

}  // namespace partylog::server
