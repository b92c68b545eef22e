#include "server/api/rpc/conversation.hpp"

#include "log/text/system_time.hpp"
#include "server/api/rpc/frames.hpp"
#include "server/api/rpc/notifications.hpp"
#include "server/net/web_socket.hpp"

namespace partylog::server::rpc {
namespace {

class Conversation {
 public:
  Conversation(Site& site, Socket& socket) : site_(site), socket_(socket) {}

  Task<> receive(std::string message) {
    parser_.feed(message);
    try {
      for (std::optional<Envelope> frame; !socket_.is_closing() && (frame = parser_.next());) {
        if ((frame->kind == Kind::sign_in) == player_.has_value())
          throw InputError("the first frame, and no other, signs in");
        if (frame->kind == Kind::sign_in) co_await sign_in(std::move(frame->body));
        if (frame->kind == Kind::request) co_await answer(std::move(frame->body));
      }
    } catch (const InputError& error) {
      socket_.send(rejection_frame(Rejection::protocol));
      socket_.close(CloseCode::protocol_error, error.what());
    }
  }

 private:
  Task<> sign_in(std::string token) {
    socket_.lift_deadline();
    try {
      player_ = token.empty() ? PlayerId{}
                              : player_of_token(token, site_.config.keys.token, system_time());
    } catch (const InputError&) {
      socket_.send(rejection_frame(Rejection::bad_token));
      socket_.close(CloseCode::policy_error, "the token is refused");
      co_return;
    }
    if (player_->empty()) {
      socket_.send(welcome_frame({}));
      co_return;
    }
    socket_.greet_with(welcome_frame(*player_));
    const Reply reply = co_await socket_.sign_in(*player_);
    if (!reply.succeeded()) socket_.close(CloseCode::try_again_later, "cannot connect now");
  }

  Task<> answer(std::string body) {
    const LiveCounter::Mark under_way = site_.requests.mark();
    ++site_.rpc_requests;
    Invocation invocation = Invocation::parse(body);
    if (player_->empty()) {
      socket_.send(response_frame(invocation.id, false, "authentication required"));
      co_return;
    }
    Call call{.service = Service::rpc,
              .player = *player_,
              .operation = std::move(invocation.method),
              .key = std::to_string(static_cast<std::uint64_t>(invocation.id)),
              .body = std::move(invocation.payload)};
    const Reply reply = co_await site_.call(std::move(call));
    socket_.send(response_frame(invocation.id, reply.succeeded(),
                                reply.succeeded() ? reply.body : reply.message()));
  }

  Site& site_;
  Socket& socket_;
  FrameParser parser_;
  /// Set by the first frame; empty for a guest.
  std::optional<PlayerId> player_;
};

Task<> hold_conversation(Site& site, Tcp::socket connection, const WebRequest& upgrade) {
  const auto socket = std::make_shared<Socket>(site, notifications);
  Conversation conversation{site, *socket};
  Socket::Receiver receive = std::bind_front(&Conversation::receive, &conversation);
  socket->set_deadline();
  co_await socket->converse(std::move(connection), upgrade, std::move(receive));
  co_await socket->sign_out();
}

}  // namespace

Task<> converse(Site& site, Tcp::socket connection, const WebRequest& upgrade) {
  return hold_conversation(site, std::move(connection), upgrade);
}

}  // namespace partylog::server::rpc
