#pragma once

#include "server/api/protocol.hpp"
#include "server/net/addresses.hpp"
#include "server/net/connection.hpp"
#include "server/net/origins.hpp"
#include "server/routing/io_thread.hpp"

namespace partylog::server {

struct Responder {
  /// Gives no response if it has taken the connection for itself.
  Task<std::optional<Response>> (*respond)(IoThread& io, Connection& connection);
};

/// Finds each request's route, checks its credential, and carries out the route's action. All
/// the I/O threads share it.
class Router {
 public:
  /// The references must outlive it.
  Router(const Core& core, const Proxies& proxies, const Origins& origins, Protocol served)
      : core_(core), proxies_(proxies), origins_(origins), served_(std::move(served)) {}

  Task<> handle(IoThread& io, Connection& connection) const;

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
  Task<Action> action_for(const IoThread& io, Connection& connection, const Target& target) const;
  /// Returns the player's token, which has yet to be checked, if the route takes one. Throws
  /// `InputError` unless the request has the rest of the route's credential.
  std::optional<std::string> check_keys(const Route& route, RouteRequest& request) const;
  /// Returns `upgrade` if the request may become a WebSocket now, and otherwise an error response.
  Action checked(const IoThread& io, Upgrade upgrade, const WebRequest& request) const;

  const Core& core_;
  const Proxies& proxies_;
  const Origins& origins_;
  Protocol served_;
};

}  // namespace partylog::server
