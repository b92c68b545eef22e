#include "server/net/connection.hpp"

#include <sstream>

#include <boost/beast/http/error.hpp>
#include <fmt/format.h>

#include "server/net/request_syntax.hpp"

namespace partylog::server {
namespace {

WebResponse to_http(Response answer) {
  Reply& reply = answer.reply;
  WebResponse response;
  response.result(reply.status);
  if (answer.content_type.empty())
    answer.content_type = reply.succeeded() ? "application/json" : "application/problem+json";
  if (!reply.body.empty()) response.set(web::field::content_type, answer.content_type);
  response.set(web::field::date, http_date());
  response.set(web::field::cache_control, "no-store");
  response.set("X-Content-Type-Options", "nosniff");
  if (reply.status == Status::unauthorized) response.set(web::field::www_authenticate, "Bearer");
  if (reply.retry_after) {
    const auto seconds = std::chrono::ceil<std::chrono::seconds>(*reply.retry_after);
    response.set(web::field::retry_after, std::to_string(seconds.count()));
  }
  for (const auto& header : answer.headers) response.erase(header.first);
  for (const auto& [name, value] : answer.headers) response.insert(name, value);
  response.body() = std::move(reply.body);
  if (reply.status != Status::no_content) response.content_length(response.body().size());
  return response;
}

/// The reply to a failed read. Empty if the client has disconnected or timed out.
std::optional<Reply> refusal_for(const boost::system::error_code& failure) {
  if (failure == web::error::body_limit) {
    return problem(Status::payload_too_large, "too large",
                   fmt::format("The body is longer than {} bytes.", limits::body_bytes));
  }
  if (failure == web::error::header_limit || failure == web::error::buffer_overflow) {
    return problem(Status::request_header_fields_too_large, "too large",
                   fmt::format("The headers are longer than {} bytes.", limits::header_bytes));
  }
  const bool is_bad_http = failure.category() == make_error_code(web::error::bad_method).category();
  if (!is_bad_http || failure == web::error::end_of_stream) return std::nullopt;
  return problem(Status::bad_request, "invalid",
                 fmt::format("This is not plain HTTP: {}.", failure.message()));
}

}  // namespace

Connection::Connection(Traffic& traffic, Transport transport)
    : traffic_(traffic),
      stream_(std::move(transport)),
      peer_(stream_.next_layer().remote_endpoint().address()) {}

Task<> Connection::serve(const Handler& handle) {
  std::optional<Reply> refusal;
  try {
    stream_.expires_after(traffic_.idle_timeout);
    co_await stream_.handshake();
    while (is_kept_alive_) {
      refusal = co_await read();
      if (refusal) break;
      co_await handle(*this);
    }
  } catch (const NetError& error) {
    refusal = refusal_for(error.code());
  }
  if (refusal) co_await refuse_and_close(*std::move(refusal));
}

Task<> Connection::respond(Response response, bool may_keep_alive) {
  ++traffic_.totals.responses[response.reply.status];
  is_kept_alive_ = may_keep_alive && request_.keep_alive() && !traffic_.is_stopping;
  WebResponse message = to_http(std::move(response));
  message.version(request_.version());
  message.keep_alive(is_kept_alive_);
  if (request_.method() == web::verb::head) message.body().clear();
  web::write(stream_, message);
  if (stream_.flush()) co_return;
  stream_.expires_after(traffic_.idle_timeout);
  co_await stream_.async_flush(asio::as_tuple(asio::use_awaitable));
}

void Connection::begin_stream(Response response) {
  ++traffic_.totals.responses[response.reply.status];
  is_kept_alive_ = false;
  const std::string_view type = response.content_type;
  WebResponse message = to_http(std::move(response));
  message.version(request_.version());
  message.erase(web::field::content_length);
  message.set(web::field::content_type, type);
  message.keep_alive(false);
  web::write(stream_, message);
}

Task<bool> Connection::stream(std::string_view bytes) {
  stream_.expires_after(traffic_.idle_timeout);
  const auto [failure, sent] =
      co_await stream_.async_write_some(asio::buffer(bytes), asio::as_tuple(asio::use_awaitable));
  stream_.expires_never();
  co_return !failure && !has_peer_closed();
}

bool Connection::has_peer_closed() {
  char next = 0;
  const auto read = ::recv(stream_.next_layer().native_handle(), &next, 1, MSG_PEEK | MSG_DONTWAIT);
  return read == 0 || (read < 0 && errno == ECONNRESET);
}

Transport Connection::upgrade() {
  ++traffic_.totals.responses[Status::switching_protocols];
  is_kept_alive_ = false;
  return std::move(stream_);
}

Task<std::optional<Reply>> Connection::read() {
  web::request_parser<web::string_body> parser;
  parser.header_limit(limits::header_bytes);
  parser.body_limit(limits::body_bytes);
  stream_.expires_after(traffic_.idle_timeout);
  co_await web::async_read_header(stream_, buffer_, parser, asio::use_awaitable);
  if (std::optional<Reply> refusal = check_header(parser.get())) co_return refusal;
  // Beast adds a body's trailers to the header, and a proxy in front has not vetted those.
  std::optional<web::request_header<>> without_trailers;
  if (parser.chunked()) without_trailers = parser.get().base();
  if (expects_continue(parser.get())) {
    WebResponse go_on;
    go_on.result(Status::continue_);
    web::write(stream_, go_on);
    co_await stream_.async_flush(asio::use_awaitable);
  }
  if (!parser.is_done()) co_await web::async_read(stream_, buffer_, parser, asio::use_awaitable);
  stream_.expires_never();
  request_ = parser.release();
  if (without_trailers) request_.base() = *std::move(without_trailers);
  co_return std::nullopt;
}

Task<> Connection::refuse_and_close(Reply refusal) {
  request_ = {};
  Response response{std::move(refusal)};
  co_await respond(std::move(response), false);
  // Closing with bytes unread would reset the connection, and the client could lose the response.
  stream_.next_layer().shutdown(Tcp::socket::shutdown_send);
  stream_.expires_after(limits::handshake_timeout);
  for (buffer_.clear();;)
    co_await stream_.next_layer().async_read_some(buffer_.prepare(limits::header_bytes),
                                                  asio::use_awaitable);
}

void reject_connection(Tcp::socket socket) {
  WebResponse response = to_http({unavailable("there are too many connections")});
  response.keep_alive(false);
  std::ostringstream text;
  text << response;
  // This does not block, since the whole response fits in the empty send buffer.
  boost::system::error_code gone;
  std::ignore = socket.send(asio::buffer(text.view()), 0, gone);
}

}  // namespace partylog::server
