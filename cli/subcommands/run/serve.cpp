#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/input/keys.hpp"
#include "cli/output/terminal.hpp"
#include "cli/subcommands/run/token_rules.hpp"
#include "cli/writing.hpp"
#include "engine/validation.hpp"
#include "log/json/json.hpp"
#include "server/server.hpp"

namespace partylog::cli {
namespace {

constexpr Duration shortest_lease{500};
constexpr const char* previous_secret_variable = "PARTYLOG_PREVIOUS_TOKEN_SECRET";

using Variables = std::vector<std::pair<const char*, Secret*>>;

/// Fills in `variables` from the environment. Returns those that `--dev` had to generate.
Variables read_keys(const Variables& variables, bool is_dev) {
  Variables made_up;
  std::vector<std::string_view> missing;
  std::map<Secret, std::string_view> names;
  for (const auto& [name, key] : variables) {
    *key = key_from(name);
    if (key->empty()) {
      *key = random_secret();
      made_up.emplace_back(name, key);
      missing.emplace_back(name);
    }
    if (const auto [other, is_new] = names.emplace(*key, name); !is_new)
      throw InputError(
          fmt::format("{} and {} must differ, or who has one has both", other->second, name));
  }
  if (is_dev || missing.empty()) return made_up;
  throw InputError(fmt::format(
      "set {}{} to a secret such as 'openssl rand -hex 32' gives; or try it out with --dev",
      fmt::join(missing, ", "), missing.size() > 1 ? ", each" : ""));
}

void announce(const Arguments& arguments, const std::string& address, const Variables& made_up) {
  if (arguments.json()) {
    json::object line{{"listening", address}};
    for (const auto& [name, key] : made_up) line[name] = key->str();
    say(json_line(line));
  } else {
    for (const auto& [name, key] : made_up) say(fmt::format("export {}={}", name, key->str()));
    say(fmt::format("# Serving on {}://{}", arguments.has("--tls-cert") ? "https" : "http",
                    address));
  }
  flush_output();
}

void warn_of_unchecked_claims(const server::TokenRules& rules) {
  std::vector<std::string_view> flags;
  if (rules.issuer.empty()) flags.push_back(issuer_parameter.name);
  if (rules.audiences.empty()) flags.push_back(audience_parameter.name);
  if (flags.empty()) return;
  remark(fmt::format("Without {}, a token that was signed for another purpose logs a player in.",
                     fmt::join(flags, " and ")));
}

server::Config config_from(const Arguments& arguments) {
  server::Config config;
  if (arguments.has("--listen")) config.listen = arguments.text("--listen");
  config.loopback_only = arguments.has("--dev");
  config.tokens = token_rules(arguments);
  config.tokens.name_claim = arguments.text("--name-claim");
  config.tokens.integer_ids = arguments.has("--integer-ids");
  config.key_set = arguments.text("--jwks");
  config.tls = {arguments.text("--tls-cert"), arguments.text("--tls-key"),
                arguments.text("--tls-ca")};
  if (config.tls.certificate.empty() != config.tls.key.empty())
    throw InputError("give both --tls-cert and --tls-key, or neither");
  config.allowed_origins = arguments.texts("--allow-origin");
  config.trusted_proxies = arguments.texts("--trusted-proxy");
  config.idle_timeout = arguments.period("--idle-timeout").value_or(config.idle_timeout);
  config.policy_url = arguments.text("--policy-url");
  config.policy_timeout = arguments.period("--policy-timeout").value_or(config.policy_timeout);
  config.policy_certificates = arguments.text("--policy-ca");
  config.max_clock_leap = arguments.duration(leap_parameter.name).value_or(never);
  config.retention = arguments.duration("--retention").value_or(never);
  naming("--retention", [&] { validate(Options{.retention = config.retention}); });
  config.matcher = !arguments.has("--no-matcher");
  config.advertise = arguments.text("--advertise");
  config.lease = arguments.period("--lease").value_or(config.lease);
  if (config.lease < shortest_lease)
    throw InputError(fmt::format("--lease: expected at least {}", to_string(shortest_lease)));
  config.report = remark;
  return config;
}

Exit serve(const Arguments& arguments) {
  server::Config config = config_from(arguments);
  const Location location = arguments.location();
  const bool is_clustered = !location.url().empty();
  if (!is_clustered && (arguments.has("--advertise") || arguments.has("--lease"))) {
    throw InputError(
        "a directory is served by one node; for a cluster, move the log to PostgreSQL with "
        "'partylog backup'");
  }

  Variables secrets;
  Secret secret;
  Secret previous_secret;
  if (config.key_set.empty() || !key_from(token_secret_variable).empty())
    secrets.emplace_back(token_secret_variable, &secret);
  if (!key_from(previous_secret_variable).empty())
    secrets.emplace_back(previous_secret_variable, &previous_secret);
  Variables keys{{"PARTYLOG_API_KEY", &config.keys.api}};
  keys.insert(keys.end(), secrets.begin(), secrets.end());
  keys.emplace_back(admin_key_variable, &config.keys.admin);
  if (is_clustered) keys.emplace_back("PARTYLOG_CLUSTER_KEY", &config.keys.cluster);
  const Variables made_up = read_keys(keys, config.loopback_only);
  for (const auto& [name, key] : secrets)
    config.keys.token_secrets.push_back(*key = signing_secret(arguments, name, *key));

  config.on_listening = [&](const std::string& address) {
    for (const auto& [name, key] : keys) warn_if_short(name, *key);
    if (!config.loopback_only) warn_of_unchecked_claims(config.tokens);
    announce(arguments, address, made_up);
  };
  if (is_clustered) {
    server::serve_in_cluster(location, config);
  } else {
    as_writer(arguments, [&](const std::shared_ptr<Log>& log) { server::serve(log, config); });
  }
  return Exit::fine;
}

}  // namespace

Subcommand serve_command() {
  return {
      "serve",
      "Serve game clients over HTTP and WebSocket",
      {log_parameter,
       {"--listen", "HOST:PORT", "By default 127.0.0.1:8080"},
       {"--dev", "", "Make up and print the keys that are not set, and serve only this machine"},
       {"--jwks", "FILE|URL", "Accept players' tokens that these public keys have signed"},
       issuer_parameter,
       audience_parameter,
       player_claim_parameter,
       hex_secret_parameter,
       {"--name-claim", "NAME", "The claim with the name that others see; by default none"},
       {"--integer-ids", "", "Admit only players whose id is a 64-bit integer"},
       {"--allow-origin", "ORIGIN", "Let web pages from there call the server", Need::repeatable},
       {"--tls-cert", "FILE", "Serve HTTPS with this certificate chain; SIGHUP reads it again"},
       {"--tls-key", "FILE", "Its private key"},
       {"--tls-ca", "FILE",
        "For other nodes and --jwks, the certificates to trust, if not the system's"},
       {"--policy-url", "URL", "The game's service that knows friends and blocks"},
       {"--policy-timeout", "DURATION", "How long to wait for it; by default 1s"},
       {"--policy-ca", "FILE",
        "For an https:// one, the certificates to trust, if not the system's"},
       {"--no-matcher", "", "Leave the queue to an external matchmaker"},
       {"--trusted-proxy", "ADDRESS", "Believe X-Forwarded-For from this address or network",
        Need::repeatable},
       {"--idle-timeout", "DURATION",
        "Close a connection that is silent for so long; by default 60s"},
       {"--retention", "DURATION", "Drop commits for good once they are this old, such as 90d"},
       leap_parameter,
       {"--advertise", "HOST:PORT", "In a cluster, where the other nodes reach this one"},
       {"--lease", "DURATION",
        "In a cluster, how long a silent node is waited for; by default 5s"}},
      "partylog serve parties --dev",
      serve};
}

}  // namespace partylog::cli
