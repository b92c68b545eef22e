#include "server/server.hpp"

#include <csignal>

#include <boost/asio/signal_set.hpp>
#include <fmt/format.h>

#include "server/api/admin/protocol.hpp"
#include "server/api/citadel/protocol.hpp"
#include "server/api/ggscale/protocol.hpp"
#include "server/api/native/protocol.hpp"
#include "server/api/sessions/session_services.hpp"
#include "server/cluster/cluster.hpp"
#include "server/cluster/edge_link.hpp"
#include "server/limits.hpp"
#include "server/monitoring/monitoring.hpp"
#include "server/net/files.hpp"
#include "server/net/listener.hpp"
#include "server/reading/protocol.hpp"
#include "server/reading/readers.hpp"
#include "server/routing/router.hpp"

namespace partylog::server {
namespace {

Protocol all_protocols() {
  // To add a protocol, give it a folder and an entry here.
  const std::vector protocols{monitoring::protocol(), admin::protocol(),   native::protocol(),
                              ggscale::protocol(),    citadel::protocol(), reading::protocol(),
                              edge_protocol()};

  Protocol all{{}, {&connect_service, &disconnect_service, &pong_service, &redeem_service}};
  for (const Protocol& protocol : protocols) {
    std::ranges::copy(protocol.routes, std::back_inserter(all.routes));
    std::ranges::copy(protocol.services, std::back_inserter(all.services));
    std::ranges::copy(protocol.unserved, std::back_inserter(all.unserved));
  }
  return all;
}

/// Gives `core` its I/O threads, and returns the loop of the first.
asio::io_context& add_threads(Core& core) {
  const int wanted = core.config.io_threads;
  const std::size_t count =
      wanted > 0 ? static_cast<unsigned>(wanted)
                 : std::clamp<unsigned>(std::thread::hardware_concurrency(), 1, limits::io_threads);
  while (core.threads.size() < count)
    core.threads.push_back(std::make_unique<IoThread>(core, core.threads.size()));
  return core.threads.front()->loop;
}

/// Puts the parts together, and starts and stops them.
class Server {
 public:
  Server(const Location& location, const Config& config)
      : config_(config),
        readers_(location),
        policy_(config.policy_url.empty() ? nullptr : std::make_unique<Policy>(client_, config)),
        proxies_(naming("--trusted-proxy", [&] { return Proxies{config.trusted_proxies}; })),
        origins_(naming("--allow-origin", [&] { return Origins{config.allowed_origins}; })),
        listener_(listening_loop_, core_.connections, config.listen, config.loopback_only) {
    load_admin_keys();
    load_certificate();
    load_tls_authorities();
    load_policy_authorities();
  }

  ~Server() {
    for (const auto& thread : core_.threads) thread->stop();
    readers_.stop();
    if (core_.writer) core_.writer->abandon();
    cluster_.reset();
    core_.writer.reset();
    // What waits on one loop may hold a coroutine of another.
    loop_.shutdown();
    for (const auto& thread : core_.threads) thread->shut_down();
    loop_.shutdown();
  }
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  void run_alone(const std::shared_ptr<Log>& log) {
    const auto fail = [this](const StoreError& error) {
      end_with(loop_, std::make_exception_ptr(error));
    };
    const auto writer = LocalWriter::start(
        log, Replica{*log},
        {loop_, config_, sessions_, policy_.get(), [] { return true; }, fail, true});
    core_.writer = writer;
    writer->run({.command = Resume{}});
    spawn(loop_, watch(log));
    asio::post(loop_, [this] { open(); });
    run();
  }

  void run_in_cluster(const Location& realm) {
    const auto node = std::make_shared<Node>(loop_, config_, sessions_, client_, policy_.get());
    core_.writer = node;
    cluster_.emplace(loop_, *node, config_, realm, advertised(), [this] { open(); });
    run();
  }

 private:
  std::string advertised() const {
    if (!config_.advertise.empty())
      return naming("--advertise", [&] { return HostAndPort::parse(config_.advertise).authority; });
    if (!listener_.endpoint().address().is_unspecified()) return address_of(listener_.endpoint());
    throw InputError("give --advertise HOST:PORT, at which the other nodes can reach this one");
  }

  /// Ends the loop if the log is removed or replaced, even while nothing is being written.
  Task<> watch(std::shared_ptr<Log> log) {
    constexpr std::chrono::milliseconds between_checks{250};
    for (;;) {
      co_await pause(loop_, between_checks);
      log->require_in_place();
    }
  }

  void load_admin_keys() {
    const std::string& file = config_.keys.file;
    naming("--admin-keys", [&] {
      admin_keys_.load(file.empty() ? "" : file_start(file, limits::keys_file_bytes + 1));
    });
  }

  void load_certificate() {
    const TlsFiles& files = config_.tls;
    if (files.certificate.empty()) return;
    asio::post(listening_loop_,
               [this, context = tls_context(files.certificate, files.key)]() mutable {
                 listener_.use_tls(std::move(context));
               });
  }

  void load_tls_authorities() {
    const TlsFiles& files = config_.tls;
    if (!files.authorities.empty() || !files.certificate.empty() ||
        std::ranges::any_of(config_.providers, is_https, &ProviderConfig::key_set) ||
        is_https(config_.login.key_set))
      naming("--tls-ca", [&] { client_.trust(files.authorities); });
  }

  void load_policy_authorities() {
    if (!config_.policy_certificates.empty() || is_https(config_.policy_url))
      naming("--policy-ca", [&] { client_.trust(config_.policy_certificates); });
  }

  void open() {
    if (is_stopping_) return;
    Protocol served = all_protocols();
    core_.services = served.services;
    const Router& router = router_.emplace(core_, proxies_, origins_, std::move(served));
    std::vector<Listener::Station> stations;
    stations.reserve(core_.threads.size());
    for (const auto& thread : core_.threads) {
      stations.push_back({thread->loop, thread->traffic,
                          std::bind_front(&Router::handle, &router, std::ref(*thread))});
    }
    spawn(listening_loop_, listener_.accept_all(std::move(stations)));
    config_.on_listening(address_of(listener_.endpoint()));
  }

  void run() {
    signals_.add(SIGTERM);
    signals_.add(SIGINT);
    // OpenSSL writes to a socket without asking for no signal.
    std::ignore = std::signal(SIGPIPE, SIG_IGN);
    spawn(loop_, obey_signals());
    for (const auto& thread : core_.threads) thread->start();
    loop_.run();
  }

  void reload() {
    login_.refresh();
    for (const auto& [load, otherwise] :
         {std::pair{&Server::load_certificate, "The old certificate stays in use."},
          {&Server::load_tls_authorities, "The old authorities stay in use."},
          {&Server::load_policy_authorities, "The old authorities stay in use."},
          {&Server::load_admin_keys, "The old keys stay in use."}}) {
      try {
        (this->*load)();
      } catch (const InputError& error) {
        config_.report(fmt::format("{} {}", otherwise, error.what()));
      }
    }
  }

  Task<> obey_signals() {
    while (co_await signals_.async_wait(asio::use_awaitable) == SIGHUP) reload();
    is_stopping_ = true;
    asio::post(listening_loop_, [this] { listener_.close(); });
    on_each_thread([](IoThread& io) { io.traffic.is_stopping = true; });
    co_await wait_until(
        [](const IoThread& io) { return io.traffic.requests.count() == 0 && !io.has_calls(); });
    core_.writer->close();
    if (cluster_) cluster_->leave();
    // What the writer has just released comes first.
    co_await asio::post(loop_, asio::use_awaitable);
    on_each_thread([](IoThread& io) { io.tell_all(notice::Stopping{}); });
    co_await wait_until([](const IoThread& io) { return !io.has_sinks(); });
    loop_.stop();
  }

  void on_each_thread(void (*work)(IoThread&)) {
    for (const auto& thread : core_.threads)
      asio::post(thread->loop, [work, &io = *thread] { work(io); });
  }

  /// Waits until `is_done` holds on each thread. Gives up after a while, since a client may never
  /// respond.
  Task<> wait_until(bool (*is_done)(const IoThread&)) {
    constexpr std::chrono::milliseconds between_checks{5};
    const Steady::time_point until = Steady::now() + limits::handshake_timeout;
    for (auto thread = core_.threads.begin(); thread != core_.threads.end();) {
      IoThread& io = **thread;
      const bool has_done = co_await run_on(io.loop, [&] { return is_done(io); });
      if (has_done || Steady::now() >= until) {
        ++thread;
      } else {
        co_await pause(loop_, between_checks);
      }
    }
  }

  const Config& config_;
  Loop loop_;
  AdminKeys admin_keys_{config_.keys};
  Readers readers_;
  bool is_stopping_ = false;
  /// Empty until the server is open.
  std::optional<Router> router_;
  SessionRegistry sessions_{[this](AddressedNotice&& notice) { core_.deliver(std::move(notice)); }};
  Client client_{loop_};
  /// Null if there is none.
  std::unique_ptr<Policy> policy_;
  Login login_{loop_, client_, config_, [this] {
                 if (router_) on_each_thread([](IoThread& io) { io.tell_all(notice::NewKeys{}); });
               }};
  Core core_{loop_, config_, login_, admin_keys_, readers_, sessions_, policy_.get()};
  asio::io_context& listening_loop_ = add_threads(core_);
  Proxies proxies_;
  Origins origins_;
  Listener listener_;
  /// It has SIGHUP from the start, so that a reload during a long replay waits for its end.
  asio::signal_set signals_{loop_, SIGHUP};

  std::optional<Cluster> cluster_;
};

}  // namespace

void serve(const Location& location, const std::shared_ptr<Log>& log, const Config& config) {
  Server{location, config}.run_alone(log);
}

void serve_in_cluster(const Location& realm, const Config& config) {
  Server{realm, config}.run_in_cluster(realm);
}

}  // namespace partylog::server
