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

}  // namespace

Listener::Listener(asio::io_context& loop, Traffic& traffic, std::string_view address,
                   bool loopback_only)
    : loop_(loop),
      traffic_(traffic),
      acceptor_(naming("--listen", [&] { return listen_on(loop, address, loopback_only); })) {}

Task<> Listener::accept_all(Connection::Handler handler) {
  constexpr std::chrono::milliseconds after_failure{50};
  handler_ = std::move(handler);
  const std::size_t room = open_file_budget().connections;
  while (acceptor_.is_open()) {
    boost::system::error_code failure;
    Tcp::socket socket{loop_};
    co_await acceptor_.async_accept(socket, asio::redirect_error(asio::use_awaitable, failure));
    if (failure) {
      co_await pause(loop_, after_failure);
    } else if (traffic_.connections.count() >= room) {
      ++traffic_.responses[Status::service_unavailable];
      if (!tls_) reject_connection(std::move(socket));
    } else {
      spawn(loop_, serve(std::move(socket), traffic_.connections.mark()));
    }
  }
}

Task<> Listener::serve(Tcp::socket socket, LiveCounter::Mark mark) {
  const LiveCounter::Mark counted = std::move(mark);
  try {
    Connection connection{traffic_, Transport{std::move(socket), tls_ ? &*tls_ : nullptr}};
    co_await connection.serve(handler_);
  } catch (const NetError&) {
    co_return;  // The client has gone.
  }
}

}  // namespace partylog::server
