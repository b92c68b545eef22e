#include "server/net/addresses.hpp"

#include <optional>

#include <boost/asio/ip/network_v4.hpp>
#include <boost/url/parse.hpp>
#include <fmt/format.h>

#include <partylog/log/errors.hpp>

#include "log/codec/hash.hpp"
#include "log/text/text.hpp"

namespace partylog::server {
namespace {

namespace ip = asio::ip;
namespace urls = boost::urls;

constexpr unsigned short v6_bits = 128;
constexpr unsigned short v4_bits = 32;

ip::address_v6 widened(const ip::address& address) {
  return address.is_v6() ? address.to_v6() : ip::make_address_v6(ip::v4_mapped, address.to_v4());
}

ip::network_v6 network_from(const std::string& text) {
  if (text.find('/') == std::string::npos) return {widened(ip::make_address(text)), v6_bits};
  if (text.find(':') != std::string::npos) return ip::make_network_v6(text);
  const ip::network_v4 network = ip::make_network_v4(text);
  return {widened(network.address()),
          static_cast<unsigned short>(v6_bits - v4_bits + network.prefix_length())};
}

/// Some proxies add the port.
std::optional<ip::address_v6> hop_address(std::string_view hop) {
  const auto with_port = urls::parse_authority(hop);
  boost::system::error_code failure;
  const ip::address address =
      ip::make_address(with_port ? with_port->host_address() : std::string{hop}, failure);
  return failure ? std::nullopt : std::optional{widened(address)};
}

/// Takes the last address off an `X-Forwarded-For` list.
std::optional<ip::address_v6> take_last_hop(std::string_view& hops) {
  if (hops.empty()) return std::nullopt;
  const std::size_t start = hops.rfind(',') + 1;
  const std::string_view hop = trimmed(hops.substr(start));
  hops = hops.substr(0, start > 0 ? start - 1 : 0);
  return hop_address(hop);
}

std::string source_text(const ip::address_v6& address) {
  if (address.is_v4_mapped()) return ip::make_address_v4(ip::v4_mapped, address).to_string();
  return ip::network_v6{address, v6_bits / 2}.canonical().to_string();
}

/// Whether nobody on the internet can have it.
bool is_private(const ip::address& address) {
  static const Proxies ranges{{"127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16",
                               "100.64.0.0/10", "169.254.0.0/16", "::1", "fc00::/7", "fe80::/10"}};
  return ranges.trusts(address);
}

bool is_port(std::string_view text, std::uint16_t number) { return text == std::to_string(number); }

}  // namespace

bool is_https(std::string_view url) { return lower_case(trimmed(url)).starts_with("https:"); }

std::string checked_url(std::string_view text) {
  const auto url = urls::parse_uri(trimmed(text));
  if (!url || (url->scheme_id() != urls::scheme::http && url->scheme_id() != urls::scheme::https) ||
      url->host().empty() || url->has_userinfo() ||
      (url->has_port() && !is_port(url->port(), url->port_number()))) {
    throw InputError("expected http://HOST[:PORT]/PATH or the same with https, with no user");
  }
  return std::string{trimmed(text)};
}

HostAndPort HostAndPort::parse(std::string_view address) {
  const auto parts = urls::parse_authority(trimmed(address));
  if (!parts || parts->host().empty() || parts->has_userinfo() ||
      !is_port(parts->port(), parts->port_number())) {
    throw InputError(
        fmt::format("{} is not HOST:PORT, such as 127.0.0.1:8080, 0.0.0.0:8080 or [::1]:8080",
                    quoted_input(address)));
  }
  return {parts->host_address(), std::string{parts->port()}, std::string{trimmed(address)}};
}

std::string host_of(const ip::address& address) {
  return address.is_v6() ? fmt::format("[{}]", address.to_string()) : address.to_string();
}

std::string address_of(const Tcp::endpoint& endpoint) {
  return fmt::format("{}:{}", host_of(endpoint.address()), endpoint.port());
}

Proxies::Proxies(const std::vector<std::string>& trusted) {
  for (const std::string& text : trusted) {
    try {
      networks_.push_back(network_from(std::string{trimmed(text)}).canonical());
    } catch (const std::exception&) {
      throw InputError(
          fmt::format("{} is no address and no network such as 10.0.0.0/8", quoted_input(text)));
    }
  }
}

ip::address_v6 Proxies::client_of(const ip::address& peer, std::string_view forwarded_for) const {
  ip::address_v6 client = widened(peer);
  // Read from the right, since each proxy appends. Anything to the left of the first untrusted
  // address comes from the client, and may be forged.
  for (std::optional<ip::address_v6> hop; trusts(client) && (hop = take_last_hop(forwarded_for));)
    client = *hop;
  return client;
}

std::string Proxies::source_of(const ip::address& peer, std::string_view forwarded_for) const {
  return source_text(client_of(peer, forwarded_for));
}

std::string Proxies::code_source_of(const ip::address& peer, std::string_view forwarded_for) const {
  if (trusts(peer)) {
    const ip::address_v6 client = client_of(peer, forwarded_for);
    return client == widened(peer) ? "" : source_text(client);
  }
  // What a peer that is not trusted claims is counted under its own address, so that it cannot add
  // to anyone else's count.
  const std::optional<ip::address_v6> claimed = take_last_hop(forwarded_for);
  if (!claimed) return is_private(peer) ? "" : source_text(widened(peer));
  std::string client = source_text(*claimed);
  // A public peer may be a player who forges the header. They get at most 256 counts, as does
  // anyone with a home network in IPv6.
  if (!is_private(peer)) client = std::to_string(sha256({client}).front());
  return fmt::format("{} for {}", source_text(widened(peer)), client);
}

bool Proxies::trusts(const ip::address& address) const {
  return std::ranges::any_of(networks_, [&](const ip::network_v6& network) {
    return ip::network_v6{widened(address), network.prefix_length()}.canonical() == network;
  });
}

}  // namespace partylog::server
