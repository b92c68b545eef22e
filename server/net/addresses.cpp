#include "server/net/addresses.hpp"

#include <optional>

#include <boost/asio/ip/network_v4.hpp>
#include <boost/url/parse.hpp>
#include <fmt/format.h>

#include <partylog/log/errors.hpp>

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

bool is_port(std::string_view text, std::uint16_t number) { return text == std::to_string(number); }

}  // namespace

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

std::string address_of(const Tcp::endpoint& endpoint) {
  const std::string host = endpoint.address().to_string();
  return fmt::format("{}:{}", endpoint.address().is_v6() ? "[" + host + "]" : host,
                     endpoint.port());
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

std::string Proxies::source_of(const ip::address& peer, std::string_view forwarded_for) const {
  ip::address_v6 source = widened(peer);
  // Read from the right, since each proxy appends. Anything to the left of the first untrusted
  // address comes from the client, and may be forged.
  while (!forwarded_for.empty() && trusts(source)) {
    const std::size_t start = forwarded_for.rfind(',') + 1;
    const auto hop = hop_address(trimmed(forwarded_for.substr(start)));
    if (!hop) break;
    source = *hop;
    forwarded_for = forwarded_for.substr(0, start > 0 ? start - 1 : 0);
  }
  if (source.is_v4_mapped()) return ip::make_address_v4(ip::v4_mapped, source).to_string();
  return ip::network_v6{source, v6_bits / 2}.canonical().to_string();
}

bool Proxies::trusts(const ip::address& address) const {
  return std::ranges::any_of(networks_, [&](const ip::network_v6& network) {
    return ip::network_v6{widened(address), network.prefix_length()}.canonical() == network;
  });
}

}  // namespace partylog::server
