#include "server/routing/router.hpp"

#include <boost/beast/websocket/rfc6455.hpp>
#include <fmt/ranges.h>

#include "log/text/system_time.hpp"
#include "server/api/http/routes.hpp"
#include "server/api/problems.hpp"
#include "server/limits.hpp"
#include "server/net/request_syntax.hpp"

namespace partylog::server {
namespace {

class Entrance {
 public:
  Entrance(WebRequest& request, const boost::urls::url_view& url, const asio::ip::address& peer,
           const Site& site)
      : request_(request), url_(url), peer_(peer), site_(site), keys_(site.config.keys) {}

  Admission admit() const {
    const std::string_view path = url_.encoded_path();
    const auto* door = std::ranges::find(doors, path, &Door::path);
    const auto methods = door != doors.end() ? std::vector{door->method} : http::methods_of(path);
    if (methods.empty()) return Direct{http::no_such_route()};
    if (std::ranges::count(methods, method()) == 0) {
      const std::string allow = fmt::to_string(fmt::join(methods, ", "));
      return Direct{.reply = problem(Status::method_not_allowed, "method not allowed",
                                     fmt::format("This route takes {}.", allow)),
                    .allow = allow};
    }
    try {
      return door != doors.end() ? (this->*door->enter)() : to_route();
    } catch (const InputError& error) {
      return Direct{http::unauthorized(error.what())};
    }
  }

 private:
  struct Door {
    std::string_view method;
    std::string_view path;
    /// Throws `InputError` for credentials that are no good.
    Admission (Entrance::*enter)() const;
  };

  std::string_view method() const {
    return request_.method() == web::verb::head ? "GET"
                                                : std::string_view{request_.method_string()};
  }

  void require_key(const Secret& key, std::string_view name) const {
    if (!bears(request_[web::field::authorization], key))
      throw InputError(
          fmt::format("The header 'Authorization: Bearer KEY' must give the {} key.", name));
  }

  PlayerId require_player() const {
    require_key(keys_.api, "API");
    const std::string_view token = request_["X-Session-Token"];
    if (token.empty()) throw InputError("The header X-Session-Token must give the player's token.");
    try {
      return player_of_token(token, keys_.token, system_time());
    } catch (const InputError& error) {
      throw InputError(fmt::format("The player's token is refused: {}.", error.what()));
    }
  }

  std::string source() const {
    std::vector<std::string_view> lines;
    for (auto [line, end] = request_.equal_range("X-Forwarded-For"); line != end; ++line)
      lines.emplace_back(line->value());
    return site_.proxies.source_of(peer_, fmt::to_string(fmt::join(lines, ",")));
  }

  Admission to_route() const {
    return Call{.service = Service::route,
                .player = require_player(),
                .operation = fmt::format("{} {}", method(), std::string_view{url_.encoded_path()}),
                .key = std::string{request_["Idempotency-Key"]}.substr(
                    0, limits::idempotency_key_bytes + 1),
                .source = source(),
                .body = std::move(request_.body())};
  }

  Admission to_health() const {
    if (site_.is_stopping) return Direct{unavailable("the server is stopping")};
    if (!site_.node.can_serve())
      return Direct{unavailable("no owner of the log has answered, or its database is away")};
    return Direct{{.body = R"({"status":"ok"})"}};
  }

  Admission to_metrics() const {
    return Direct{{.body = site_.metrics()}, "text/plain; version=0.0.4; charset=utf-8"};
  }

  Admission to_admin() const {
    require_key(keys_.admin, "admin");
    return Call{.service = Service::admin, .body = std::move(request_.body())};
  }

  Admission to_node() const {
    if (!bears(request_[web::field::authorization], keys_.cluster)) return Direct{unknown_node()};
    Forwarded forwarded = Forwarded::read(url_, std::move(request_.body()));
    if (forwarded.node == site_.node.id() && site_.node.is_owner())
      return std::move(forwarded.call);
    return Direct{unavailable("the log is changing its owner")};
  }

  Admission to_pass() const {
    return Call{.service = Service::issue_pass, .player = require_player()};
  }

  Admission to_events() const {
    const auto pass = url_.params().find("ticket");
    EventsUpgrade upgrade;
    if (pass != url_.params().end()) {
      upgrade.credential = Secret{(*pass).value};
    } else {
      upgrade.credential = require_player();
    }
    return if_upgrade(std::move(upgrade));
  }

  Admission to_rpc() const { return if_upgrade(RpcUpgrade{}); }

  Admission if_upgrade(Admission upgrade) const {
    if (site_.is_stopping) return Direct{unavailable("the server is stopping")};
    if (beast::websocket::is_upgrade(request_)) return upgrade;
    return Direct{
        problem(Status::upgrade_required, "upgrade required", "This route is a WebSocket.")};
  }

  static constexpr std::array<Door, 7> doors{{{"GET", "/v1/healthz", &Entrance::to_health},
                                              {"GET", "/metrics", &Entrance::to_metrics},
                                              {"POST", "/v1/admin/apply", &Entrance::to_admin},
                                              {"POST", node_route, &Entrance::to_node},
                                              {"POST", "/v1/ws/ticket", &Entrance::to_pass},
                                              {"GET", "/v1/ws", &Entrance::to_events},
                                              {"GET", "/v1/rpc", &Entrance::to_rpc}}};

  WebRequest& request_;
  const boost::urls::url_view& url_;
  const asio::ip::address& peer_;
  const Site& site_;
  const Keys& keys_;
};

}  // namespace

Admission admit(WebRequest& request, const asio::ip::address& peer, const Site& site) {
  // A forwarded call holds a client's whole path, encoded once more.
  if (request.target().size() > limits::target_bytes && !request.target().starts_with(node_route)) {
    return Direct{
        problem(Status::uri_too_long, "too large",
                fmt::format("The path and query are longer than {} bytes.", limits::target_bytes))};
  }
  const std::optional<boost::urls::url_view> url = parse_target(request.target());
  if (!url) {
    return Direct{problem(Status::bad_request, "invalid",
                          "The path does not begin with a slash, or is not percent-encoded.")};
  }
  return Entrance{request, *url, peer, site}.admit();
}

}  // namespace partylog::server
