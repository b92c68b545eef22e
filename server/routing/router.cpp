#include "server/routing/router.hpp"

#include <boost/beast/websocket/rfc6455.hpp>
#include <fmt/ranges.h>

#include "server/api/admin/scopes.hpp"
#include "server/api/problems.hpp"
#include "server/auth/credentials.hpp"
#include "server/net/request_syntax.hpp"
#include "server/routing/session.hpp"

namespace partylog::server {
namespace {

std::string methods_of(const std::vector<const Route*>& routes) {
  std::vector<std::string_view> methods;
  std::ranges::transform(routes, std::back_inserter(methods), &Route::method);
  return fmt::to_string(fmt::join(methods, ", "));
}

Response wrong_method(const std::string& allowed) {
  return {.reply = problem(Status::method_not_allowed, "method not allowed",
                           fmt::format("This route takes {}.", allowed)),
          .headers = {{"Allow", allowed}}};
}

Reply missing_route(std::string_view path, const std::vector<std::string_view>& unserved) {
  if (std::ranges::none_of(unserved, [&](auto start) { return path.starts_with(start); }))
    return no_such_route();
  return problem(Status::not_implemented, "not implemented",
                 "This server has only parties and matchmaking. Send this request to the service "
                 "that has your accounts.");
}

/// The variable that would turn on the routes that take `credential`; empty if they are on.
std::string_view missing_key(Credential credential, const Keys& keys) {
  switch (credential) {
    case Credential::none:
    case Credential::token: break;
    case Credential::player:
    case Credential::player_or_ticket: return keys.api.empty() ? api_key_variable : "";
    case Credential::admin: return keys.has_admin() ? "" : "PARTYLOG_ADMIN_KEY and no --admin-keys";
    case Credential::metrics:
      return keys.metrics.empty() && !keys.has_admin() ? metrics_key_variable : "";
    case Credential::node: return keys.cluster.empty() ? cluster_key_variable : "";
  }
  return {};
}

std::string required_token(std::string_view token, std::string_view header) {
  if (token.empty())
    throw InputError(fmt::format("The header {} must give the player's token.", header));
  return std::string{token};
}

}  // namespace

Task<> Router::handle(IoThread& io, Connection& connection) const {
  const Target target = target_of(connection.request());
  Action action = co_await action_for(io, connection, target);
  if (auto* upgrade = std::get_if<Upgrade>(&action)) {
    co_await serve_socket(io, connection, std::move(*upgrade));
    co_return;
  }
  const LiveCounter::Mark under_way = io.traffic.requests.mark();
  Response response;
  if (auto* call = std::get_if<Call>(&action)) {
    response.reply = co_await io.call(std::move(*call));
  } else if (const auto* const* responder = std::get_if<const Responder*>(&action)) {
    std::optional<Response> given = co_await (*responder)->respond(io, connection);
    if (!given) co_return;
    response = *std::move(given);
  } else {
    response = std::get<Response>(std::move(action));
  }
  if (target.is_public()) origins_.share(connection.request(), response);
  co_await connection.respond(std::move(response));
}

bool Router::Target::is_public() const {
  if (routes.empty()) return true;
  const Credential credential = routes.front()->credential;
  return credential != Credential::metrics && credential != Credential::admin &&
         credential != Credential::node;
}

Router::Target Router::target_of(const WebRequest& request) const {
  Target target{parse_target(request.target())};
  if (!target.url) return target;
  for (const Route& route : served_.routes) {
    if (target.routes.empty() ? match_path(route.path, target.url->encoded_path()).has_value()
                              : route.path == target.routes[0]->path)
      target.routes.push_back(&route);
  }
  return target;
}

std::variant<const Route*, Response> Router::choose_route(const WebRequest& request,
                                                          const Target& target) const {
  const auto& [url, routes] = target;
  if (request.target().size() > limits::target_bytes) {
    return Response{
        problem(Status::uri_too_long, "too large",
                fmt::format("The path and query are longer than {} bytes.", limits::target_bytes))};
  }
  if (!url) return Response{malformed_path()};
  const std::string_view method =
      request.method() == web::verb::head ? "GET" : std::string_view{request.method_string()};
  if (const auto route = std::ranges::find(routes, method, &Route::method); route != routes.end()) {
    const std::string_view missing = missing_key((*route)->credential, core_.config.keys);
    if (missing.empty()) return *route;
    return Response{
        problem(Status::not_found, "not found",
                fmt::format("This route is off, since the server has no {}.", missing))};
  }
  // A page may also call a route that is not there, so that it can read the error.
  const std::string methods = routes.empty() ? "*" : methods_of(routes);
  if (auto allowed = target.is_public() ? origins_.preflight(request, methods) : std::nullopt)
    return *std::move(allowed);
  return routes.empty() ? Response{missing_route(url->encoded_path(), served_.unserved)}
                        : wrong_method(methods);
}

Task<Action> Router::action_for(const IoThread& io, Connection& connection,
                                const Target& target) const {
  WebRequest& sent = connection.request();
  std::variant<const Route*, Response> chosen = choose_route(sent, target);
  if (auto* response = std::get_if<Response>(&chosen)) co_return std::move(*response);
  const Route& route = *std::get<const Route*>(chosen);
  RouteRequest request{route.method, target.url.value(),
                       [&](std::string_view name) { return sent[name]; }, std::move(sent.body()),
                       proxies_.code_source_of(connection.peer(), forwarded_for(sent))};
  Response refusal;
  try {
    std::optional<std::string> token = check_keys(route, request);
    if (route.scope && !request.key.has(*route.scope)) {
      refusal.reply = admin::out_of_scope(request.key, *route.scope);
      co_return refusal;
    }
    if (token) request.identity = co_await core_.login.identify(std::move(*token));
    Action action = route.handle(request);
    if (auto* call = std::get_if<Call>(&action); call != nullptr && token)
      call->token_since = request.identity.validity.since;
    auto* upgrade = std::get_if<Upgrade>(&action);
    if (upgrade != nullptr) action = checked(io, std::move(*upgrade), sent);
    co_return action;
  } catch (const InputError& error) {
    refusal.reply = unauthorized(error.what());
  }
  co_return refusal;
}

std::optional<std::string> Router::check_keys(const Route& route, RouteRequest& request) const {
  const Keys& keys = core_.config.keys;
  const std::string_view authorization = request.header("Authorization");
  switch (route.credential) {
    case Credential::none:
    case Credential::node: break;
    case Credential::admin:
      if (std::optional<AdminKey> key = core_.admin_keys.find(authorization)) {
        request.key = *std::move(key);
        break;
      }
      throw InputError(
          "The header 'Authorization: Bearer KEY' must give the admin key, or one of "
          "--admin-keys.");
    case Credential::metrics:
      if (!core_.admin_keys.find(authorization).value_or(AdminKey{}).has(Scope::read))
        require_key(authorization, keys.metrics, "metrics");
      break;
    case Credential::player_or_ticket:
      if (const auto ticket = request.url.params().find("ticket");
          ticket != request.url.params().end()) {
        request.ticket = Secret{(*ticket).value};
        break;
      }
      [[fallthrough]];
    case Credential::player:
      require_key(authorization, keys.api, "API");
      return required_token(request.header("X-Session-Token"), "X-Session-Token");
    case Credential::token:
      // A client of both APIs may send the same headers to each.
      if (has_bearer_key(authorization, keys.api))
        return required_token(request.header("X-Session-Token"), "X-Session-Token");
      return required_token(bearer_in(authorization), "'Authorization: Bearer TOKEN'");
  }
  return std::nullopt;
}

Action Router::checked(const IoThread& io, Upgrade upgrade, const WebRequest& request) const {
  if (io.traffic.is_stopping) return Response{unavailable("the server is stopping")};
  if (std::optional<Reply> refusal = origins_.check(request)) return Response{*std::move(refusal)};
  if (beast::websocket::is_upgrade(request)) return upgrade;
  return Response{
      problem(Status::upgrade_required, "upgrade required", "This route is a WebSocket.")};
}

}  // namespace partylog::server
