#pragma once

#include <set>
#include <string>
#include <vector>

#include "server/net/beast.hpp"
#include "server/net/reply.hpp"

namespace partylog::server {

/// The web pages that may call the server, and the CORS headers that tell a browser so.
class Origins {
 public:
  /// Each is an origin such as `https://game.example`, or `*`. Throws `InputError`.
  explicit Origins(const std::vector<std::string>& allowed);

  /// A refusal if some origins are allowed, and the request comes from a page of another.
  std::optional<Reply> check(const WebRequest& request) const;

  /// The answer if `request` is a preflight and some origins are allowed. `methods` are those of
  /// its route.
  std::optional<Response> preflight(const WebRequest& request, std::string methods) const;

  /// Lets the page that sent `request` read `response`, if its origin is allowed.
  void share(const WebRequest& request, Response& response) const;

 private:
  bool allows(std::string_view origin) const;

  std::set<std::string, std::less<>> allowed_;
};

}  // namespace partylog::server
