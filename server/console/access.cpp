#include "server/console/access.hpp"

#include <absl/strings/escaping.h>
#include <boost/url/parse.hpp>
#include <fmt/format.h>

#include "log/text/text.hpp"
#include "server/auth/credentials.hpp"
#include "server/net/request_syntax.hpp"

namespace partylog::server::console {
namespace {

Response forbidden(std::string_view message) {
  return {problem(Status::forbidden, "forbidden", message)};
}

/// A web page can point its own name at this machine, but cannot choose the `Host` that is sent.
/// The port may be a tunnel's.
bool names_this_machine(std::string_view host) {
  const auto parts = boost::urls::parse_authority(host);
  if (!parts || parts->has_userinfo()) return false;
  boost::system::error_code failure;
  const asio::ip::address address = asio::ip::make_address(parts->host_address(), failure);
  return failure ? lower_case(parts->host_address()) == "localhost" : address.is_loopback();
}

/// The user's name, if `authorization` has `key` as the password of the Basic scheme.
std::optional<std::string> basic_user(std::string_view authorization, const Secret& key) {
  constexpr std::string_view scheme = "basic ";
  std::string pair;
  if (lower_case(authorization.substr(0, scheme.size())) != scheme ||
      !absl::Base64Unescape(std::string{trimmed(authorization.substr(scheme.size()))}, &pair))
    return std::nullopt;
  const std::size_t colon = pair.find(':');
  if (colon == std::string::npos || !is_key(pair.substr(colon + 1), key)) return std::nullopt;
  return pair.substr(0, colon);
}

}  // namespace

AccessControl::AccessControl(const Config& config, const asio::ip::address& address)
    : config_(config),
      proxies_(naming("--trusted-proxy", [&] { return Proxies{config.trusted_proxies}; })) {
  if (address.is_loopback() || !config.key.empty() || !config.trusted_proxies.empty()) return;
  throw InputError(
      "other machines could reach this address; set PARTYLOG_CONSOLE_KEY to a secret such as "
      "'openssl rand -hex 32' gives, or name a --trusted-proxy that signs users in");
}

std::variant<Visitor, Response> AccessControl::admit(const WebRequest& request,
                                                     const asio::ip::address& peer) const {
  const std::string address = proxies_.source_of(peer, forwarded_for(request));
  const std::string_view named = trimmed(request[config_.user_header]);
  if (proxies_.trusts(peer) && request.count(config_.user_header) == 1 && !named.empty())
    return Visitor{std::string{named}, address};

  if (!config_.key.empty()) {
    const std::string_view authorization = request[web::field::authorization];
    if (has_bearer_key(authorization, config_.key)) return Visitor{{}, address};
    if (const auto user = basic_user(authorization, config_.key)) return Visitor{*user, address};
    return Response{
        .reply = problem(Status::unauthorized, "unauthorized",
                         "Sign in with your name and the console's key as the password, or send "
                         "'Authorization: Bearer KEY'."),
        .headers = {{"WWW-Authenticate", R"(Basic realm="partylog console", charset="UTF-8")"}}};
  }
  if (!config_.trusted_proxies.empty())
    return forbidden(fmt::format(
        "The request must come through a trusted proxy, with one {} header.", config_.user_header));
  if (!names_this_machine(request[web::field::host]))
    return forbidden("Without a key, the console answers only as localhost or a loopback address.");
  return Visitor{{}, address};
}

}  // namespace partylog::server::console
