#pragma once

#include "server/api/protocol.hpp"
#include "server/context.hpp"
#include "server/net/addresses.hpp"
#include "server/net/connection.hpp"

namespace partylog::server {

/// Finds each request's route, checks its credential, and carries out the route's action.
class Router {
 public:
  /// The references must outlive it.
  Router(const ServerContext& context, const Proxies& proxies, std::vector<Route> routes)
      : context_(context), proxies_(proxies), routes_(std::move(routes)) {}

  Task<> handle(Connection& connection) const;

 private:
  Action action_for(Connection& connection) const;
  /// Throws `InputError` unless the request has the route's credential.
  void authenticate(const Route& route, Connection& connection, RouteRequest& request) const;
  /// Returns `upgrade` if the request may become a WebSocket now, and otherwise an error response.
  Action checked(Upgrade upgrade, const WebRequest& request) const;

  const ServerContext& context_;
  const Proxies& proxies_;
  std::vector<Route> routes_;
};

}  // namespace partylog::server
