#include "server/cluster/edge_link.hpp"

#include "server/auth/credentials.hpp"
#include "server/cluster/link.hpp"
#include "server/net/request_syntax.hpp"
#include "server/routing/router.hpp"
#include "server/writer/vouchers.hpp"

namespace partylog::server {
namespace {

/// One edge, as the owner sees it. It works on an I/O thread, so a forwarded call costs the
/// engine's thread what a local one does.
class EdgeLink final : public Sink {
 public:
  EdgeLink(IoThread& io, Transport transport, const LinkLabel& label)
      : Sink(io),
        edge_(label.edge),
        link_(std::make_shared<Link>(std::move(transport), io.core.config.keys.cluster, label,
                                     RecordCipher::Direction::to_edge)) {}

  static Task<> run(std::shared_ptr<EdgeLink> self) {
    IoThread& io = self->io_;
    std::function<void(LinkMessage&)> take = std::bind_front(&EdgeLink::take, self.get());
    co_await self->link_->receive(io.core.config.lease, std::move(take));
    if (!self->is_known_) co_return;
    asio::post(io.core.loop, [&io, id = self->id_] { io.core.sessions.remove_edge(id); });
    io.call({.service = &unlink_service, .key = self->name(), .via = Call::Via::edge},
            [](const CallResult& /*result*/) {});
  }

  void receive(Notice&& notice) override {
    if (std::holds_alternative<notice::Ended>(notice) ||
        std::holds_alternative<notice::Stopping>(notice)) {
      if (!std::exchange(is_ending_, true) && under_way_ == 0) link_->send(Farewell{});
    }
    // The edge can read the frames from the database instead.
    if (link_->backlog() > limits::edge_backlog_bytes) return;
    if (const auto* durable = std::get_if<notice::Durable>(&notice))
      link_->send(DurableFrame{*durable->frame});
    if (auto* relayed = std::get_if<notice::Relayed>(&notice))
      link_->send(PartyMessage{std::move(relayed->to), *relayed->message});
  }

 private:
  std::string name() const { return session_name(edge_, id_); }

  void take(LinkMessage& message) {
    auto* sent = std::get_if<Forwarded>(&message);
    if (sent == nullptr || is_ending_) return;
    // Anyone can repeat a handshake that they have seen, but only an edge can seal a record.
    if (!std::exchange(is_known_, true)) {
      asio::post(io_.core.loop,
                 [&core = io_.core, edge = edge_, id = id_] { core.sessions.add_edge(edge, id); });
    }
    const auto service = std::ranges::find(io_.core.services, sent->service, &Service::name);
    ++under_way_;
    if (service == io_.core.services.end()) {
      reply(sent->number, {unavailable("the owner is of a release that lacks this")});
      return;
    }
    if (*service == &vouch_service || *service == &silence_service) sent->key = name();
    io_.call({*service, std::move(sent->player), std::move(sent->operation), std::move(sent->key),
              std::move(sent->source), std::move(sent->body), sent->token_since, Call::Via::edge},
             std::bind_front(&EdgeLink::reply, shared(this), sent->number));
  }

  void reply(std::int64_t number, CallResult result) {
    link_->send(Replied{number, static_cast<int>(result.reply.status), std::move(result.reply.body),
                        result.reply.retry_after, result.position, result.at, result.client_rate,
                        result.is_query});
    if (--under_way_ == 0 && is_ending_) link_->send(Farewell{});
  }

  std::string edge_;
  std::shared_ptr<Link> link_;
  std::size_t under_way_ = 0;
  bool is_known_ = false;
  bool is_ending_ = false;
};

std::optional<Response> open_link(IoThread& io, Connection& connection) {
  const boost::urls::url_view url = parse_target(connection.request().target()).value();
  const auto given = [&](std::string_view name) {
    const auto found = url.params().find(name);
    return found != url.params().end() ? (*found).value : "";
  };
  LinkLabel label{given("owner"), given("edge"), given("word")};
  if (!is_key(given("proof"), Secret{label.proof(io.core.config.keys.cluster)}))
    return Response{unauthorized("This route is for the nodes of a cluster.")};
  // The address may have passed to another node, or to another realm.
  if (label.owner != io.core.sessions.node() || io.traffic.is_stopping)
    return Response{unavailable("the log is changing its owner")};

  label.owner_word = random_secret().str();
  WebResponse response;
  response.result(Status::switching_protocols);
  response.set(web::field::connection, "upgrade");
  response.set(web::field::upgrade, link_protocol);
  response.set(owner_word_header, label.owner_word);
  Transport transport = connection.upgrade();
  web::write(transport, response);
  transport.flush();
  spawn(io.loop, EdgeLink::run(std::make_shared<EdgeLink>(io, std::move(transport), label)));
  return std::nullopt;
}

Task<std::optional<Response>> respond_to_edge(IoThread& io, Connection& connection) {
  co_return open_link(io, connection);
}

constexpr Responder edge_responder{respond_to_edge};

}  // namespace

Protocol edge_protocol() {
  const auto to_link = [](RouteRequest& /*request*/) { return &edge_responder; };
  return {{{"POST", link_path, Credential::node, to_link}},
          {&ping_service, &vouch_service, &silence_service}};
}

}  // namespace partylog::server
