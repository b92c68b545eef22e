#pragma once

#include <functional>
#include <string>
#include <vector>

#include <partylog/engine/options.hpp>

#include "log/store/postgres/lease.hpp"
#include "server/auth/credentials.hpp"
#include "server/auth/tokens.hpp"

namespace partylog::server {

/// The paths of PEM files.
struct TlsFiles {
  /// Both are empty for plain HTTP.
  std::string certificate{};
  std::string key{};
  /// Those to trust for the other nodes and the key set, beside the system's. May be empty.
  std::string authorities{};
};

struct Config {
  /// `HOST:PORT`; with port 0 the system picks one.
  std::string listen = "127.0.0.1:8080";
  /// Refuse to listen where another machine could connect.
  bool loopback_only = false;
  Keys keys{};
  TokenRules tokens{};
  /// The file or URL of an identity provider's public keys; empty if there is none.
  std::string key_set{};
  TlsFiles tls{};
  /// The web pages that may call the server.
  std::vector<std::string> allowed_origins{};
  /// Addresses or networks whose `X-Forwarded-For` is believed.
  std::vector<std::string> trusted_proxies{};
  /// The timeout for reading a whole request, for the wait before one, and for a socket that
  /// answers no ping.
  Duration idle_timeout = std::chrono::seconds{60};

  /// Empty if there is no policy to ask.
  std::string policy_url{};
  Duration policy_timeout = std::chrono::seconds{1};
  /// A PEM file of the certificate authorities to trust for `policy_url`, beside the system's.
  std::string policy_certificates{};
  bool matcher = true;
  // As in `Options`.
  Duration max_clock_leap = Options{}.max_clock_leap;
  Duration retention = never;

  // For a cluster: the `HOST:PORT` at which the other nodes reach this one, if it differs from
  // `listen`.
  std::string advertise{};
  Duration lease = postgres::default_lease;

  /// Called once, with the `HOST:PORT` that is being served.
  std::function<void(const std::string&)> on_listening{};
  /// Receives messages for the operator. It may be called from any thread.
  std::function<void(std::string_view)> report{};
};

}  // namespace partylog::server
