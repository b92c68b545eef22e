#include "server/server.hpp"

#include <csignal>

#include <boost/asio/signal_set.hpp>

#include "server/cluster/cluster.hpp"
#include "server/limits.hpp"
#include "server/net/listener.hpp"
#include "server/net/web_socket.hpp"

namespace partylog::server {
namespace {

class Server {
 public:
  explicit Server(const Config& config)
      : config_(config),
        node_(loop_, config),
        site_{loop_, config, node_,
              naming("--trusted-proxy", [&] { return Proxies{config.trusted_proxies}; })},
        listener_(site_) {}

  void run_alone(const std::shared_ptr<Log>& log) {
    node_.own(log);
    spawn(loop_, watch(log));
    asio::post(loop_, [this] { open(); });
    run();
  }

  void run_in_cluster(const Location& realm) {
    cluster_.emplace(loop_, node_, config_, realm, advertised(), [this] { open(); });
    run();
  }

 private:
  std::string advertised() const {
    if (!config_.advertise.empty())
      return naming("--advertise", [&] { return HostAndPort::parse(config_.advertise).authority; });
    if (!listener_.endpoint().address().is_unspecified()) return address_of(listener_.endpoint());
    throw InputError("give --advertise HOST:PORT, at which the other nodes can reach this one");
  }

  /// Ends the loop if the log is taken away, even if nobody writes.
  Task<> watch(std::shared_ptr<Log> log) {
    constexpr std::chrono::milliseconds between_looks{250};
    for (;;) {
      co_await pause(loop_, between_looks);
      log->require_in_place();
    }
  }

  void open() {
    if (site_.is_stopping) return;
    spawn(loop_, listener_.accept_all());
    config_.on_listening(address_of(listener_.endpoint()));
  }

  void run() {
    signals_.add(SIGTERM);
    signals_.add(SIGINT);
    spawn(loop_, stop_on_signal());
    loop_.run();
  }

  Task<> stop_on_signal() {
    co_await signals_.async_wait(asio::use_awaitable);
    site_.is_stopping = true;
    listener_.close();
    co_await wait_until([](const Site& site) { return site.requests.count() == 0; });
    node_.close();
    if (cluster_) cluster_->leave();
    for (const auto& [session, socket] : site_.sockets)
      socket.lock()->close(CloseCode::service_restart, "the server is stopping");
    co_await wait_until([](const Site& site) { return site.sockets.empty(); });
    loop_.stop();
  }

  /// Gives up after a while, since a client need not play along.
  Task<> wait_until(bool (*is_done)(const Site&)) {
    constexpr std::chrono::milliseconds between_looks{5};
    const Steady::time_point until = Steady::now() + limits::formality;
    while (!is_done(site_) && Steady::now() < until) co_await pause(loop_, between_looks);
  }

  const Config& config_;
  asio::io_context loop_{1};
  Node node_;
  Site site_;
  Listener listener_;
  asio::signal_set signals_{loop_};
  std::optional<Cluster> cluster_;
};

}  // namespace

void serve(const std::shared_ptr<Log>& log, const Config& config) { Server{config}.run_alone(log); }

void serve_in_cluster(const Location& realm, const Config& config) {
  Server{config}.run_in_cluster(realm);
}

}  // namespace partylog::server
