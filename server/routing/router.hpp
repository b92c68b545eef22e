#pragma once

#include "server/api/protocol.hpp"
#include "server/context.hpp"
#include "server/net/addresses.hpp"
#include "server/net/connection.hpp"
#include "server/net/origins.hpp"

namespace partylog::server {

/// Finds each request's route, checks its credential, and carries out the route's action.
class Router {
 public:
  /// The references must outlive it.
  Router(const ServerContext& context, const Proxies& proxies, const Origins& origins,
         Protocol served)
      : context_(context), proxies_(proxies), origins_(origins), served_(std::move(served)) {}

  Task<> handle(Connection& connection) const;

 private:
  /// A request's path, and the routes of the first pattern that fits it, one for each method.
  struct Target {
    std::optional<boost::urls::url_view> url;
    std::vector<const Route*> routes{};

    /// Whether a web page may be allowed to call it.
    bool is_public() const;
  };

  Target target_of(const WebRequest& request) const;
  /// The request's route, or else its answer.
  std::variant<const Route*, Response> choose_route(const WebRequest& request,
                                                    const Target& target) const;
  Task<Action> action_for(Connection& connection, const Target& target) const;
  /// Returns the player's token, which has yet to be checked, if the route takes one. Throws
  /// `InputError` unless the request has the rest of the route's credential.
  std::optional<std::string> check_keys(const Route& route, RouteRequest& request) const;
  /// Returns `upgrade` if the request may become a WebSocket now, and otherwise an error response.
  Action checked(Upgrade upgrade, const WebRequest& request) const;

  const ServerContext& context_;
  const Proxies& proxies_;
  const Origins& origins_;
  Protocol served_;
};

}  // namespace partylog::server
