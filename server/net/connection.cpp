#include "server/net/connection.hpp"

#include <sstream>

#include <boost/beast/http/error.hpp>
#include <fmt/format.h>

#include "server/api/http/events.hpp"
#include "server/api/rpc/conversation.hpp"
#include "server/limits.hpp"
#include "server/net/request_syntax.hpp"
#include "server/net/web_socket.hpp"
#include "server/routing/router.hpp"

namespace partylog::server {
namespace {

WebResponse response_for(Direct answer) {
  Reply& reply = answer.reply;
  WebResponse response;
  response.result(reply.status);
  if (answer.content_type.empty())
    answer.content_type = reply.succeeded() ? "application/json" : "application/problem+json";
  if (!reply.body.empty()) response.set(web::field::content_type, answer.content_type);
  response.set(web::field::cache_control, "no-store");
  response.set("X-Content-Type-Options", "nosniff");
  if (!answer.allow.empty()) response.set(web::field::allow, answer.allow);
  if (reply.status == Status::unauthorized) response.set(web::field::www_authenticate, "Bearer");
  if (reply.retry_after) {
    const auto seconds = std::chrono::ceil<std::chrono::seconds>(*reply.retry_after);
    response.set(web::field::retry_after, std::to_string(seconds.count()));
  }
  response.body() = std::move(reply.body);
  if (reply.status != Status::no_content) response.content_length(response.body().size());
  return response;
}

/// Empty if the client has gone, or is out of time.
std::optional<Reply> complaint_about(const boost::system::error_code& failure) {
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

class Connection {
 public:
  Connection(Site& site, Tcp::socket socket, LiveCounter::Mark mark)
      : site_(site),
        peer_(socket.remote_endpoint().address()),
        stream_(std::move(socket)),
        mark_(std::move(mark)) {
    stream_.socket().set_option(Tcp::no_delay{true});
  }

  Task<> serve() {
    std::optional<Reply> complaint;
    try {
      for (bool goes_on = true; goes_on;) {
        complaint = co_await read();
        if (complaint) break;
        goes_on = co_await answer();
      }
    } catch (const NetError& error) {
      complaint = complaint_about(error.code());
    }
    if (complaint) co_await refuse(*std::move(complaint));
  }

 private:
  /// Returns why the request is refused, if its body cannot be read with certainty.
  Task<std::optional<Reply>> read() {
    web::request_parser<web::string_body> parser;
    parser.header_limit(limits::header_bytes);
    parser.body_limit(limits::body_bytes);
    stream_.expires_after(site_.config.idle_timeout);
    co_await web::async_read_header(stream_, buffer_, parser, asio::use_awaitable);
    if (std::optional<Reply> complaint = check_header(parser.get())) co_return complaint;
    // Beast adds a body's trailers to the header, and a proxy in front has not vetted those.
    std::optional<web::request_header<>> without_trailers;
    if (parser.chunked()) without_trailers = parser.get().base();
    if (expects_continue(parser.get())) {
      WebResponse go_on;
      go_on.result(Status::continue_);
      co_await web::async_write(stream_, go_on, asio::use_awaitable);
    }
    if (!parser.is_done()) co_await web::async_read(stream_, buffer_, parser, asio::use_awaitable);
    request_ = parser.release();
    if (without_trailers) request_.base() = *std::move(without_trailers);
    co_return std::nullopt;
  }

  /// Whether another request may follow.
  Task<bool> answer() {
    Admission admission = admit(request_, peer_, site_);
    if (std::holds_alternative<RpcUpgrade>(admission)) {
      co_await rpc::converse(site_, hand_over(), request_);
      co_return false;
    }
    if (auto* upgrade = std::get_if<EventsUpgrade>(&admission)) {
      co_await tell_events(std::move(*upgrade));
      co_return false;
    }
    const LiveCounter::Mark under_way = site_.requests.mark();
    Direct answer;
    if (auto* call = std::get_if<Call>(&admission)) {
      answer.reply = co_await site_.call(std::move(*call));
    } else {
      answer = std::get<Direct>(std::move(admission));
    }
    const bool goes_on = request_.keep_alive() && !site_.is_stopping;
    co_await write(std::move(answer), goes_on);
    co_return goes_on;
  }

  /// Signs in before the handshake, so that a client whose socket is open is online.
  Task<> tell_events(EventsUpgrade upgrade) {
    Direct answer;
    if (const auto* pass = std::get_if<Secret>(&upgrade.credential)) {
      Call redeem{.service = Service::redeem_pass, .key = pass->str()};
      answer.reply = co_await site_.call(std::move(redeem));
      upgrade.credential = PlayerId{answer.reply.body};
    }
    const auto socket = std::make_shared<Socket>(site_, http::events);
    if (answer.reply.succeeded())
      answer.reply = co_await socket->sign_in(std::get<PlayerId>(upgrade.credential));
    if (answer.reply.succeeded()) {
      co_await socket->converse(hand_over(), request_, nullptr);
    } else {
      co_await write(std::move(answer), false);
    }
    co_await socket->sign_out();
  }

  /// Does not throw: the next read tells if the client has gone.
  Task<> write(Direct answer, bool goes_on) {
    ++site_.responses[answer.reply.status];
    WebResponse response = response_for(std::move(answer));
    response.version(request_.version());
    response.keep_alive(goes_on);
    if (request_.method() == web::verb::head) response.body().clear();
    stream_.expires_after(site_.config.idle_timeout);
    boost::system::error_code failure;
    co_await web::async_write(stream_, response,
                              asio::redirect_error(asio::use_awaitable, failure));
    if (failure) stream_.close();
  }

  /// Reads on for a while, since closing on unread bytes would wipe out the answer.
  Task<> refuse(Reply complaint) {
    request_ = {};
    Direct answer{std::move(complaint)};
    co_await write(std::move(answer), false);
    stream_.socket().shutdown(Tcp::socket::shutdown_send);
    stream_.expires_after(limits::formality);
    for (buffer_.clear();;)
      co_await stream_.async_read_some(buffer_.prepare(limits::header_bytes), asio::use_awaitable);
  }

  Tcp::socket hand_over() {
    ++site_.responses[Status::switching_protocols];
    buffer_ = {};
    return stream_.release_socket();
  }

  Site& site_;
  asio::ip::address peer_;
  beast::tcp_stream stream_;
  LiveCounter::Mark mark_;
  beast::flat_buffer buffer_{limits::header_bytes + limits::body_bytes};
  WebRequest request_;
};

Task<> serve_connection(Site& site, Tcp::socket socket, LiveCounter::Mark mark) {
  try {
    Connection connection{site, std::move(socket), std::move(mark)};
    co_await connection.serve();
  } catch (const NetError&) {
    co_return;  // The client has gone, which is all that there is to it.
  }
}

}  // namespace

Task<> attend(Site& site, Tcp::socket socket, LiveCounter::Mark mark) {
  return serve_connection(site, std::move(socket), std::move(mark));
}

void turn_away(Tcp::socket socket) {
  WebResponse response = response_for({unavailable("there are too many connections")});
  response.keep_alive(false);
  std::ostringstream text;
  text << response;
  // An empty send buffer takes it whole.
  boost::system::error_code gone;
  std::ignore = socket.send(asio::buffer(text.view()), 0, gone);
}

}  // namespace partylog::server
