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
  /// The host and port together, as in a URL.
  std::string authority;

  /// From `HOST:PORT`. Throws `InputError`.
  static HostAndPort parse(std::string_view address);
};

/// `text` if it is an HTTP or HTTPS URL. Throws an `InputError` that does not repeat it, since it
/// may hold a secret.
std::string checked_url(std::string_view text);
bool is_https(std::string_view url);

/// As the host of a URL.
std::string host_of(const asio::ip::address& address);
/// As `HOST:PORT`.
std::string address_of(const Tcp::endpoint& endpoint);

/// The reverse proxies that are trusted to report a client's address.
class Proxies {
 public:
  /// Each is an address, or a network such as `10.0.0.0/8`. Throws `InputError`.
  explicit Proxies(const std::vector<std::string>& trusted);

  /// The nearest address that is not a trusted proxy's. An IPv6 address is reduced to its /64,
  /// since one customer can use any address in that.
  std::string source_of(const asio::ip::address& peer, std::string_view forwarded_for) const;
  /// The address under which a request's wrong join codes are counted; empty for none. It is
  /// `source_of`, unless that may be a proxy's address, which all its clients would share.
  std::string code_source_of(const asio::ip::address& peer, std::string_view forwarded_for) const;
  bool trusts(const asio::ip::address& address) const;

 private:
  asio::ip::address_v6 client_of(const asio::ip::address& peer,
                                 std::string_view forwarded_for) const;

  std::vector<asio::ip::network_v6> networks_;
};

}  // namespace partylog::server
