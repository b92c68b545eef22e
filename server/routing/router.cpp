#include "server/routing/router.hpp"

#include <boost/beast/websocket/rfc6455.hpp>
#include <fmt/ranges.h>

#include "server/api/problems.hpp"
#include "server/net/request_syntax.hpp"
#include "server/sessions/session.hpp"

namespace partylog::server {
namespace {

/// The routes of the first pattern that fits `path`, one for each of its methods.
std::vector<const Route*> routes_for(std::string_view path, const std::vector<Route>& routes) {
  std::vector<const Route*> found;
  for (const Route& route : routes) {
    if (found.empty() ? match_path(route.path, path).has_value() : route.path == found[0]->path)
      found.push_back(&route);
  }
  return found;
}

Response wrong_method(const std::vector<const Route*>& routes) {
  std::vector<std::string_view> methods;
  std::ranges::transform(routes, std::back_inserter(methods), &Route::method);
  const std::string allow = fmt::to_string(fmt::join(methods, ", "));
  return {.reply = problem(Status::method_not_allowed, "method not allowed",
                           fmt::format("This route takes {}.", allow)),
          .headers = {{"Allow", allow}}};
}

}  // namespace

Task<> Router::handle(Connection& connection) const {
  Action action = action_for(connection);
  if (auto* upgrade = std::get_if<Upgrade>(&action)) {
    co_await serve_socket(context_, connection, std::move(*upgrade));
    co_return;
  }
  const LiveCounter::Mark under_way = context_.traffic.requests.mark();
  Response response;
  if (auto* call = std::get_if<Call>(&action)) {
    response.reply = co_await context_.call(std::move(*call));
  } else {
    response = std::get<Response>(std::move(action));
  }
  co_await connection.respond(std::move(response));
}

Action Router::action_for(Connection& connection) const {
  WebRequest& sent = connection.request();
  const std::optional<boost::urls::url_view> url = parse_target(sent.target());
  const auto routes = url ? routes_for(url->encoded_path(), routes_) : std::vector<const Route*>{};
  // A call that a node forwards holds a client's whole path, encoded once more.
  const bool may_be_long = !routes.empty() && routes[0]->credential == Credential::node;
  if (sent.target().size() > limits::target_bytes && !may_be_long) {
    return Response{
        problem(Status::uri_too_long, "too large",
                fmt::format("The path and query are longer than {} bytes.", limits::target_bytes))};
  }
  if (!url) return Response{malformed_path()};
  if (routes.empty()) return Response{no_such_route()};
  const std::string_view method =
      sent.method() == web::verb::head ? "GET" : std::string_view{sent.method_string()};
  const auto route = std::ranges::find(routes, method, &Route::method);
  if (route == routes.end()) return wrong_method(routes);

  try {
    RouteRequest request{method, *url, [&](std::string_view name) { return sent[name]; },
                         std::move(sent.body())};
    authenticate(**route, connection, request);
    Action action = (*route)->handle(request);
    auto* upgrade = std::get_if<Upgrade>(&action);
    if (upgrade != nullptr) return checked(std::move(*upgrade), sent);
    return action;
  } catch (const InputError& error) {
    return Response{unauthorized(error.what())};
  }
}

void Router::authenticate(const Route& route, Connection& connection, RouteRequest& request) const {
  const Keys& keys = context_.config.keys;
  const std::string_view authorization = request.header("Authorization");
  switch (route.credential) {
    case Credential::none: return;
    case Credential::admin: require_key(authorization, keys.admin, "admin"); return;
    case Credential::node:
      if (!has_bearer_key(authorization, keys.cluster)) throw InputError(unknown_node().message());
      return;
    case Credential::player_or_ticket:
      if (const auto ticket = request.url.params().find("ticket");
          ticket != request.url.params().end()) {
        request.ticket = Secret{(*ticket).value};
        return;
      }
      [[fallthrough]];
    case Credential::player:
      request.player = require_player(authorization, request.header("X-Session-Token"), keys);
      request.source = proxies_.source_of(connection.peer(), forwarded_for(connection.request()));
  }
}

Action Router::checked(Upgrade upgrade, const WebRequest& request) const {
  if (context_.traffic.is_stopping) return Response{unavailable("the server is stopping")};
  if (beast::websocket::is_upgrade(request)) return upgrade;
  return Response{
      problem(Status::upgrade_required, "upgrade required", "This route is a WebSocket.")};
}

}  // namespace partylog::server
