#pragma once

#include <functional>
#include <string>
#include <vector>

#include <partylog/engine/options.hpp>

#include "log/store/postgres/lease.hpp"

namespace partylog::server {

// Where `partylog serve` finds its keys.
inline constexpr const char* api_key_variable = "PARTYLOG_API_KEY";
inline constexpr const char* token_secret_variable = "PARTYLOG_TOKEN_SECRET";
inline constexpr const char* previous_secret_variable = "PARTYLOG_PREVIOUS_TOKEN_SECRET";
inline constexpr const char* admin_key_variable = "PARTYLOG_ADMIN_KEY";
inline constexpr const char* metrics_key_variable = "PARTYLOG_METRICS_KEY";
inline constexpr const char* policy_key_variable = "PARTYLOG_POLICY_KEY";
inline constexpr const char* cluster_key_variable = "PARTYLOG_CLUSTER_KEY";

/// The routes of a key that is empty are off.
struct Keys {
  /// The key that the game's clients present.
  Secret api{};
  /// Any of these may have signed a player's token.
  std::vector<Secret> token_secrets{};
  Secret admin{};
  /// It opens only `/metrics`, which the admin key does too.
  Secret metrics{};
  /// The key under which nodes seal their calls to one another.
  Secret cluster{};
  /// The one that the server presents to the policy service.
  Secret policy{};
  /// The path of a file with further keys for the admin routes; empty if there is none.
  std::string file{};

  bool has_admin() const { return !admin.empty() || !file.empty(); }
};

/// What a player's token must say.
struct TokenRules {
  /// Empty if any will do.
  std::string issuer{};
  /// Any one of them will do. If there is none, a token must name none.
  std::vector<std::string> audiences{};
  std::string player_claim = "sub";
  /// Empty if players' names are not taken from their tokens.
  std::string name_claim{};
  /// Admit only ids that are 64-bit integers.
  bool integer_ids = false;
};

/// Who signs players' tokens.
struct ProviderConfig {
  /// Its players' ids begin with this and a colon. Empty for the game's own login.
  std::string name{};
  /// The file or URL of its public keys; empty if the game's own login has none.
  std::string key_set{};
  TokenRules tokens{};
};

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
  /// How many threads serve the connections. With 0, there is one for each core.
  int io_threads = 0;
  Keys keys{};
  /// The game's own, whose tokens may also be signed with `keys.token_secrets`.
  ProviderConfig login{};
  std::vector<ProviderConfig> providers{};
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
  /// The commands, or `say`, about which it is asked even if they concern no pair of players.
  std::vector<std::string> policy_commands{};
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
