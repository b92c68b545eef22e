#pragma once

#include <functional>
#include <optional>
#include <variant>
#include <vector>

#include <boost/url/url_view.hpp>

#include "server/api/plan.hpp"
#include "server/api/socket_protocol.hpp"
#include "server/auth/admin_keys.hpp"
#include "server/auth/tokens.hpp"

namespace partylog::server {

/// What the router demands of a request before its route sees it.
enum class Credential : std::uint8_t {
  none,
  /// The API key and a player's token.
  player,
  /// As `player`, or else a socket ticket in `?ticket=`, since a browser cannot set headers on a
  /// WebSocket.
  player_or_ticket,
  /// As `player`, or else the player's token alone, as the bearer token.
  token,
  /// One of the `AdminKeys`.
  admin,
  /// The metrics key, or one of the `AdminKeys` that may read.
  metrics,
  /// A proof of the cluster's key. The route itself checks it.
  node,
};

/// A request that has its route's credential.
struct RouteRequest {
  /// `GET` for a `HEAD`.
  std::string_view method;
  const boost::urls::url_view& url;
  /// Gives an empty view for a header that is missing.
  std::function<std::string_view(std::string_view name)> header;
  std::string body;

  /// As in `Call`.
  std::string source;

  // These are set only on routes that take a player's credential.
  Identity identity{};
  std::optional<Secret> ticket{};

  /// Set only on the admin routes.
  AdminKey key{};
};

/// Makes the connection a WebSocket. Without a player or a ticket, the client signs in later.
struct Upgrade {
  const SocketProtocol* protocol;
  Identity identity{};
  std::optional<Secret> ticket{};
  /// As in `Call`.
  std::string source{};
};

/// Takes a request that has to wait for something other than a call. The router defines it.
struct Responder;

/// What is to be done about a request: answer it here, ask the writer, open a socket, or hand it
/// on.
using Action = std::variant<Response, Call, Upgrade, const Responder*>;

struct Route {
  std::string_view method;
  /// Each `{}` stands for one segment. If two patterns match a path, the first wins.
  std::string_view path;
  Credential credential;
  /// It may move from the request.
  std::function<Action(RouteRequest&)> handle;
  /// What the key of an admin route has to have. Without it, `handle` has to check.
  std::optional<Scope> scope{};
};

/// Everything that one protocol adds to the server. server.cpp lists the protocols.
struct Protocol {
  std::vector<Route> routes;
  /// The services that its calls use, so that a node can find them when such a call is forwarded to
  /// it.
  std::vector<const Service*> services{};
  /// The beginnings of paths that its clients know and this server lacks. They get 501.
  std::vector<std::string_view> unserved{};
};

/// The decoded segments of `path` that match each `{}` of `pattern`; empty if `path` does not
/// match.
std::optional<std::vector<std::string>> match_path(std::string_view pattern, std::string_view path);

}  // namespace partylog::server
