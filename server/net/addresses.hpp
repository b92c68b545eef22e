#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <boost/asio/ip/network_v6.hpp>

#include "server/net/asio.hpp"

namespace partylog::server {

struct HostAndPort {
  std::string host;
  std::string port;
  /// Both, as in a URL.
  std::string authority;

  /// From `HOST:PORT`. Throws `InputError`.
  static HostAndPort parse(std::string_view address);
};

/// `text` if it is an HTTP or HTTPS URL. Throws an `InputError` that does not repeat it, since it
/// may hold a secret.
std::string checked_url(std::string_view text);

/// As `HOST:PORT`.
std::string address_of(const Tcp::endpoint& endpoint);

/// The reverse proxies whose word on a client's address is taken.
class Proxies {
 public:
  /// Each is an address, or a network such as `10.0.0.0/8`. Throws `InputError`.
  explicit Proxies(const std::vector<std::string>& trusted);

  /// The nearest address that is no trusted proxy's. An IPv6 one stands for its whole /64, which
  /// one customer can choose from at will.
  std::string source_of(const asio::ip::address& peer, std::string_view forwarded_for) const;

 private:
  bool trusts(const asio::ip::address_v6& address) const;

  std::vector<asio::ip::network_v6> networks_;
};

}  // namespace partylog::server
