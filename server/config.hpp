#pragma once

#include <functional>
#include <string>
#include <vector>

#include "log/store/postgres/lease.hpp"
#include "server/auth/credentials.hpp"

namespace partylog::server {

struct Config {
  /// `HOST:PORT`; with port 0 the system picks one.
  std::string listen = "127.0.0.1:8080";
  /// Refuse to listen where another machine could connect.
  bool loopback_only = false;
  Keys keys{};
  /// Addresses or networks whose `X-Forwarded-For` is believed.
  std::vector<std::string> trusted_proxies{};
  /// For a whole request, for the wait before one, and for a socket that answers no ping.
  Duration idle_timeout = std::chrono::seconds{60};

  /// Empty if there is no policy to ask.
  std::string policy_url{};
  Duration policy_timeout = std::chrono::seconds{1};
  /// A PEM file of the authorities that may vouch for it; empty for the system's.
  std::string policy_certificates{};
  bool matcher = true;
  /// As in `Options`.
  Duration max_clock_leap = never;

  // In a cluster.
  /// The `HOST:PORT` at which the other nodes reach this one, if not where it listens.
  std::string advertise{};
  Duration lease = postgres::default_lease;

  /// Called once, with the `HOST:PORT` that is being served.
  std::function<void(const std::string&)> on_listening{};
  /// What an operator should know, from any thread.
  std::function<void(std::string_view)> report{};
};

}  // namespace partylog::server
