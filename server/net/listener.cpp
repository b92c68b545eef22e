#include "server/net/listener.hpp"

#include <fmt/format.h>

#include "server/net/addresses.hpp"
#include "server/net/open_files.hpp"

namespace partylog::server {
namespace {

Tcp::acceptor listen_on(asio::io_context& loop, std::string_view text, bool loopback_only) {
  const auto address = HostAndPort::parse(text);
  try {
    const Tcp::endpoint endpoint = *Tcp::resolver{loop}.resolve(address.host, address.port).begin();
    if (loopback_only && !endpoint.address().is_loopback())
      throw InputError(
          "--dev serves only this machine; listen on 127.0.0.1, or set the keys and drop --dev");
    return {loop, endpoint};
  } catch (const NetError& error) {
    throw InputError(
        fmt::format("cannot listen on {}: {}", quoted_input(text), error.code().message()));
  }
}

Task<> serve_connection(const Listener::Station& station, Transport transport) {
  try {
    Connection connection{station.traffic, std::move(transport)};
    co_await connection.serve(station.handler);
  } catch (const NetError&) {
    co_return;  // The client has gone.
  }
}

}  // namespace

Listener::Listener(asio::io_context& loop, const LiveCounter& connections, std::string_view address,
                   bool loopback_only)
    : connections_(connections),
      acceptor_(naming("--listen", [&] { return listen_on(loop, address, loopback_only); })) {}

Task<> Listener::accept_all(std::vector<Station> stations) {
  constexpr std::chrono::milliseconds after_failure{50};
  stations_ = std::move(stations);
  const Station& own = stations_.front();
  const std::size_t room = open_file_budget().connections;
  for (std::size_t turn = 0; acceptor_.is_open(); ++turn) {
    const Station& station = stations_[turn % stations_.size()];
    NetFailure failure;
    Tcp::socket socket{station.loop};
    co_await acceptor_.async_accept(socket, asio::redirect_error(asio::use_awaitable, failure));
    if (failure) {
      co_await pause(own.loop, after_failure);
    } else if (connections_.count() >= room) {
      ++own.traffic.totals.responses[Status::service_unavailable];
      if (!tls_) reject_connection(std::move(socket));
    } else {
      Transport transport{std::move(socket), connections_.mark()};
      if (tls_) transport.use_tls(*tls_);
      spawn(station.loop, serve_connection(station, std::move(transport)));
    }
  }
}

}  // namespace partylog::server
