#include "server/routing/session.hpp"

#include <boost/asio/system_timer.hpp>

#include "log/text/system_time.hpp"
#include "server/api/problems.hpp"
#include "server/api/sessions/session_services.hpp"
#include "server/net/web_socket.hpp"

namespace partylog::server {
namespace {

/// Ties a WebSocket to its player's session in the log.
class Session final : public Sink, public WebSocket::Receiver {
 public:
  Session(IoThread& io, const SocketProtocol& protocol, std::string source)
      : Sink(io),
        protocol_(protocol),
        socket_(std::make_shared<WebSocket>(io.loop, io.traffic, io.core.large_messages,
                                            protocol.is_binary)),
        decoder_(protocol.make_decoder()),
        source_(std::move(source)),
        token_timer_(io.loop) {}

  /// `sign_out` must be called afterwards, whatever the outcome.
  Task<Reply> sign_in(Identity identity) {
    player_ = std::move(identity.player);
    socket_->set_reader(player_);
    state_ = InLog::awaited;
    asio::post(io_.core.loop, [&sessions = io_.core.sessions, player = player_,
                               own = SessionRegistry::Registration{id_, &protocol_}] {
      sessions.add(player, own);
    });
    hold_token(identity.validity);
    Call connect = own_call(connect_service);
    connect.body = std::move(identity.name);
    connect.token_since = validity_.since;
    Reply reply = co_await io_.call(std::move(connect));
    // A standby that was far behind may have skipped the commit.
    if (reply.succeeded() && state_ == InLog::awaited) reply = outcome_unknown();
    if (!reply.succeeded() && reply.status != Status::gateway_timeout) state_ = InLog::none;
    co_return reply;
  }

  Task<> sign_out() {
    constexpr std::chrono::milliseconds between_tries{250};
    if (player_.empty()) co_return;
    asio::post(io_.core.loop, [&sessions = io_.core.sessions, player = player_, id = id_] {
      sessions.remove(player, id);
    });
    if (protocol_.on_close != nullptr && state_ == InLog::open) {
      Call last = own_call(*protocol_.on_close);
      co_await io_.call(std::move(last));
    }
    // At shutdown the sessions stay in the log, so that a restart gives their players a fresh
    // grace.
    while ((state_ == InLog::awaited || state_ == InLog::open) && !io_.traffic.is_stopping) {
      Call disconnect = own_call(disconnect_service);
      const Reply reply = co_await io_.call(std::move(disconnect));
      if (!reply.retry_after) break;
      co_await pause(io_.loop, between_tries);
    }
  }

  Task<> accept(Connection& connection) {
    co_await socket_->accept(connection.upgrade(), connection.request());
    if (player_.empty()) socket_->set_deadline();
  }

  /// Does what the client has asked for, up to the first thing that has to wait. The end of that
  /// calls it again.
  void go_on() {
    for (std::optional<Inbound> next; !socket_->is_closing() && (next = decoder_->next());) {
      if (auto* invoke = std::get_if<inbound::Invoke>(&*next)) {
        ++io_.traffic.totals.socket_requests;
        if (!player_.empty()) {
          call(std::move(*invoke));
          return;
        }
        socket_->send(invoke->encode_reply(unauthorized("authentication required")));
      } else if (auto* sign_in = std::get_if<inbound::SignIn>(&*next)) {
        spawn(io_.loop, take_token(shared(this), std::move(*sign_in)));
        return;
      } else if (auto* answer = std::get_if<inbound::Answer>(&*next)) {
        socket_->send(std::move(answer->message));
      } else {
        auto& violation = std::get<inbound::Violation>(*next);
        socket_->send(std::move(violation.message));
        socket_->close(CloseCode::protocol_error, violation.reason);
      }
    }
    socket_->receive(shared(this));
  }

  void on_message(std::string_view message) override {
    decoder_->feed(message);
    go_on();
  }

  void on_closed() override { spawn(io_.loop, leave(shared(this))); }

  void receive(Notice&& notice) override {
    if (std::holds_alternative<notice::Stopping>(notice))
      socket_->close(CloseCode::service_restart, "the server is stopping");
    if (std::holds_alternative<notice::NewKeys>(notice) && !player_.empty())
      close_unless_token_holds();
    if (std::holds_alternative<notice::Opened>(notice) && state_ == InLog::awaited) {
      state_ = InLog::open;
      if (welcome_ != nullptr) socket_->send(welcome_(player_));
    }
    if (state_ == InLog::open && !socket_->is_closing())
      std::visit([&](auto& content) { on(content); }, notice);
  }

 private:
  /// Whether the log has this session. It is `awaited` while the `Connect` may or may not be there.
  enum class InLog : std::uint8_t { none, awaited, open, ended };

  Call own_call(const Service& service) const {
    return {.service = &service,
            .player = player_,
            .key = session_name(io_.core.sessions.node(), id_),
            .via = Call::Via::socket};
  }

  void on(const auto& /*other*/) {}

  void on(notice::Ended& /*ended*/) {
    state_ = InLog::ended;
    socket_->close(CloseCode::going_away, "the session has ended");
  }

  void on(notice::HeartbeatTimeout& rule) {
    if (!protocol_.beats_by_ping) return;
    const bool was_pinging = ping_timer_ != nullptr;
    ping_timer_ = rule.timeout != never ? std::make_unique<asio::steady_timer>(io_.loop) : nullptr;
    if (!ping_timer_) return;
    // Or rules that change often would keep putting the next one off.
    if (was_pinging) ping();
    keep_pinging(rule.timeout / 3);
  }

  void keep_pinging(Duration period) {
    constexpr Duration shortest{100};
    ping_timer_->expires_after(std::max(period, shortest));
    ping_timer_->async_wait([weak = std::weak_ptr{shared(this)}, period](const auto& replaced) {
      const auto self = weak.lock();
      if (!self || replaced || !self->ping_timer_) return;
      self->ping();
      self->keep_pinging(period);
    });
  }

  void ping() {
    socket_->ping([weak = std::weak_ptr{shared(this)}] {
      if (const auto self = weak.lock(); self && self->state_ == InLog::open)
        self->io_.call(self->own_call(pong_service), [](CallResult&& /*result*/) {});
    });
  }

  void on(notice::Message& message) {
    if (!message.is_opening) {
      socket_->send(std::move(message.bytes));
      return;
    }
    send_opening([bytes = std::move(message.bytes)]() mutable { return std::move(bytes); });
  }

  void on(notice::Droppable& message) {
    socket_->queue([&](SendQueue& queue) { queue.add(std::move(message)); });
  }

  void on(notice::Pushed& pushed) {
    if (const auto* sync = pushed.push.as<push::Sync>();
        sync != nullptr && protocol_.takes_changes) {
      socket_->queue([](SendQueue& queue) { queue.drop_states(Coverage::whole); });
      known_party_ = sync->party;
    }
    if (!pushed.is_opening) {
      socket_->send(to_json(pushed.push));
      return;
    }
    send_opening([push = std::move(pushed.push)] { return Outgoing{to_json(push)}; });
  }

  void on(notice::PartyState& state) {
    const Coverage coverage = state.push->sync() != nullptr ? Coverage::whole : Coverage::part;
    // The socket drops its queue before this session ends.
    auto make = [this, push = std::move(state.push)] {
      Outgoing message = push->message_for(player_, known_party_);
      if (protocol_.takes_changes && push->sync() != nullptr) known_party_ = push->sync()->party;
      return message;
    };
    socket_->queue([&](SendQueue& queue) { queue.add_state(std::move(make), coverage); });
  }

  void send_opening(LazyMessage message) {
    socket_->queue([&](SendQueue& queue) { queue.add_opening(std::move(message)); });
  }

  static Task<> leave(std::shared_ptr<Session> self) { co_await self->sign_out(); }

  static Task<> take_token(std::shared_ptr<Session> self, inbound::SignIn request) {
    co_await self->on_sign_in(std::move(request));
    self->go_on();
  }

  Task<> on_sign_in(inbound::SignIn request) {
    socket_->lift_deadline();
    if (request.token.empty() && player_.empty()) {
      socket_->send(request.welcome({}));
      co_return;
    }
    const auto reject = [&](std::string_view cause) {
      socket_->send(request.rejection(cause));
      socket_->close(CloseCode::policy_error, cause);
    };
    Identity identity;
    try {
      identity = co_await io_.core.login.identify(std::move(request.token));
    } catch (const InputError& error) {
      reject(error.what());
      co_return;
    }
    if (player_.empty()) {
      welcome_ = request.welcome;
      const Reply reply = co_await sign_in(std::move(identity));
      if (reply.status == Status::unauthorized || reply.status == Status::forbidden)
        reject(reply.message());
      if (!reply.succeeded()) socket_->close(CloseCode::try_again_later, "cannot connect now");
    } else if (identity.player == player_) {
      socket_->send(request.welcome(player_));
      hold_token(identity.validity);
    } else {
      reject("The new token is another player's.");
    }
  }

  /// Closes the socket when the token ends. Before that it reminds the client, and again each time
  /// that half of the rest has passed, since a login library may not renew a token early.
  void hold_token(const Validity& validity) {
    constexpr std::chrono::seconds last_reminder{1};
    validity_ = validity;
    close_unless_token_holds();
    if (socket_->is_closing()) return;
    const Duration left = validity.until - system_time();
    const bool reminds = !protocol_.token_reminder.empty() && left > last_reminder;
    const Duration early =
        reminds ? std::min<Duration>(limits::token_notice, left / 2) : Duration{};
    token_timer_.expires_at(validity.until - early);
    token_timer_.async_wait([weak = std::weak_ptr{shared(this)}, reminds](const auto& replaced) {
      const auto self = weak.lock();
      if (!self || replaced) return;
      if (reminds) self->socket_->send(std::string{self->protocol_.token_reminder});
      self->hold_token(self->validity_);
    });
  }

  void close_unless_token_holds() {
    if (validity_.until <= system_time()) {
      socket_->close(CloseCode::policy_error, "The player's token has expired.");
    } else if (io_.core.login.is_withdrawn(validity_)) {
      socket_->close(CloseCode::policy_error, "The key of the player's token has been withdrawn.");
    }
  }

  void call(inbound::Invoke&& invoke) {
    invoke.call.player = player_;
    invoke.call.source = source_;
    invoke.call.token_since = validity_.since;
    invoke.call.via = Call::Via::socket;
    io_.call(std::move(invoke.call),
             [self = shared(this), encode = std::move(invoke.encode_reply)](CallResult&& result) {
               WebSocket& socket = *self->socket_;
               // The answer has no party, so no change that comes before it may be put off.
               if (self->protocol_.takes_changes)
                 socket.queue([](SendQueue& queue) { queue.settle_states(); });
               socket.send(encode(result.reply));
               if (result.reply.status == Status::unauthorized)
                 socket.close(CloseCode::policy_error, result.reply.message());
               self->go_on();
             });
  }

  const SocketProtocol& protocol_;
  std::shared_ptr<WebSocket> socket_;
  std::unique_ptr<Decoder> decoder_;
  std::string source_;
  /// Empty for a guest, and until the client has signed in.
  PlayerId player_;
  Validity validity_;
  asio::system_timer token_timer_;
  /// Null unless the rules ask for heartbeats.
  std::unique_ptr<asio::steady_timer> ping_timer_;
  /// Its message is sent when the session opens, before any push.
  std::string (*welcome_)(std::string_view player) = nullptr;
  /// What the client has been sent of its party, if it takes changes.
  std::shared_ptr<const Party> known_party_;
  InLog state_ = InLog::none;
};

/// Fills in the identity of the token that the upgrade's ticket stands for.
Task<Reply> redeem_ticket(IoThread& io, Upgrade& upgrade) {
  Call redeem{.service = &redeem_service, .key = upgrade.ticket.value().str()};
  Reply reply = co_await io.call(std::move(redeem));
  try {
    if (reply.succeeded())
      upgrade.identity = co_await io.core.login.identify(std::exchange(reply.body, {}));
  } catch (const InputError& error) {
    reply = unauthorized(error.what());
  }
  co_return reply;
}

Task<> run_session(IoThread& io, Connection& connection, Upgrade upgrade) {
  Response response;
  if (upgrade.ticket) response.reply = co_await redeem_ticket(io, upgrade);
  const auto session = std::make_shared<Session>(io, *upgrade.protocol, std::move(upgrade.source));
  // Sign in before the handshake, so that a client is online as soon as its socket is open.
  if (response.reply.succeeded() && !upgrade.identity.player.empty())
    response.reply = co_await session->sign_in(std::move(upgrade.identity));
  if (response.reply.succeeded()) {
    co_await session->accept(connection);
    session->go_on();
  } else {
    co_await connection.respond(std::move(response), false);
    co_await session->sign_out();
  }
}

}  // namespace

Task<> serve_socket(IoThread& io, Connection& connection, Upgrade upgrade) {
  return run_session(io, connection, std::move(upgrade));
}

}  // namespace partylog::server
