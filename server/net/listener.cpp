#include "server/net/listener.hpp"

#include <fmt/format.h>

#include "server/net/connection.hpp"
#include "server/net/open_files.hpp"

namespace partylog::server {
namespace {

Tcp::acceptor listen_on(asio::io_context& loop, const Config& config) {
  const auto address = HostAndPort::parse(config.listen);
  try {
    const Tcp::endpoint endpoint = *Tcp::resolver{loop}.resolve(address.host, address.port).begin();
    if (config.loopback_only && !endpoint.address().is_loopback())
      throw InputError(
          "--dev serves only this machine; listen on 127.0.0.1, or set the keys and drop --dev");
    return {loop, endpoint};
  } catch (const NetError& error) {
    throw InputError(fmt::format("cannot listen on {}: {}", quoted_input(config.listen),
                                 error.code().message()));
  }
}

}  // namespace

Listener::Listener(Site& site)
    : site_(site),
      acceptor_(naming("--listen", [&] { return listen_on(site.loop, site.config); })) {}

Task<> Listener::accept_all() {
  constexpr std::chrono::milliseconds after_failure{50};
  const std::size_t room = open_file_budget().connections;
  while (acceptor_.is_open()) {
    boost::system::error_code failure;
    Tcp::socket socket{site_.loop};
    co_await acceptor_.async_accept(socket, asio::redirect_error(asio::use_awaitable, failure));
    if (failure) {
      co_await pause(site_.loop, after_failure);
    } else if (site_.connections.count() >= room) {
      ++site_.responses[Status::service_unavailable];
      turn_away(std::move(socket));
    } else {
      spawn(site_.loop, attend(site_, std::move(socket), site_.connections.mark()));
    }
  }
}

}  // namespace partylog::server
