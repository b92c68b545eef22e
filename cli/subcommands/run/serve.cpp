#include <csignal>
#include <sstream>

#include <fmt/format.h>

#include "cli/input/keys.hpp"
#include "cli/output/terminal.hpp"
#include "cli/subcommands/run/token_rules.hpp"
#include "cli/writing.hpp"
#include "engine/validation.hpp"
#include "log/json/json.hpp"
#include "log/requirements.hpp"
#include "server/limits.hpp"
#include "server/server.hpp"

namespace partylog::cli {
namespace {

constexpr Duration shortest_lease{500};

/// Keys by the name of their variable.
using Variables = std::vector<std::pair<const char*, Secret>>;

/// Fills in `config.keys` from the environment. Returns those that `--dev` had to make up.
Variables read_keys(const Arguments& arguments, bool is_clustered, server::Config& config) {
  Variables made_up;
  std::map<Secret, std::string_view> names;
  const auto read = [&](const char* name, bool is_usual = true) {
    Secret key = key_from(name);
    if (key.empty() && is_usual && arguments.has("--dev"))
      key = made_up.emplace_back(name, random_secret()).second;
    if (const auto [other, is_new] = names.emplace(key, name); !is_new && !key.empty())
      throw InputError(
          fmt::format("{} and {} must differ, or who has one has both", other->second, name));
    return unless_short(name, std::move(key));
  };
  server::Keys& keys = config.keys;
  const auto read_secret = [&](const char* name, bool is_usual) {
    if (const Secret key = read(name, is_usual); !key.empty())
      keys.token_secrets.push_back(signing_secret(arguments, name, key));
  };

  keys.api = read(server::api_key_variable);
  read_secret(server::token_secret_variable, config.login.key_set.empty());
  read_secret(server::previous_secret_variable, false);
  keys.admin = read(server::admin_key_variable);
  keys.metrics = read(server::metrics_key_variable, false);
  keys.policy = read(server::policy_key_variable, false);
  if (has_control_characters(keys.policy))
    throw InputError(fmt::format("{} holds a control character", server::policy_key_variable));
  keys.file = arguments.text("--admin-keys");
  if (is_clustered) keys.cluster = read(server::cluster_key_variable);
  if (keys.token_secrets.empty() && config.login.key_set.empty() && config.providers.empty() &&
      !keys.has_admin()) {
    throw InputError(fmt::format(
        "nobody could use this server; set {} to a secret such as 'openssl rand -hex 32' gives, "
        "or give --jwks, or try it out with --dev",
        server::token_secret_variable));
  }
  return made_up;
}

void announce(const Arguments& arguments, const std::string& address, const Variables& made_up) {
  if (arguments.json()) {
    json::object line{{"listening", address}};
    for (const auto& [name, key] : made_up) line[name] = key.str();
    say(json_line(line));
  } else {
    for (const auto& [name, key] : made_up) say(fmt::format("export {}={}", name, key.str()));
    say(fmt::format("# Serving on {}://{}", arguments.has("--tls-cert") ? "https" : "http",
                    address));
  }
  flush_output();
}

/// `text` is words such as `name=psn`, with spaces between them.
server::ProviderConfig provider_from(const std::string& text) {
  server::ProviderConfig provider;
  server::TokenRules& tokens = provider.tokens;
  constexpr std::array<std::string_view, 6> fields{"name",         "jwks",       "issuer",
                                                   "player-claim", "name-claim", "audience"};
  const std::array places{&provider.name, &provider.key_set, &tokens.issuer, &tokens.player_claim,
                          &tokens.name_claim};
  std::istringstream words{text};
  for (std::string word; words >> word;) {
    const std::size_t equals = word.find('=');
    require(equals != std::string::npos && equals + 1 < word.size(),
            "expected words such as name=psn");
    const std::size_t field = choose(word.substr(0, equals), fields, "field");
    (field < places.size() ? *places.at(field) : tokens.audiences.emplace_back()) =
        word.substr(equals + 1);
  }
  require(!provider.name.empty() && !provider.key_set.empty() && !tokens.issuer.empty() &&
              !tokens.audiences.empty(),
          "give its name, jwks, issuer and audience, with spaces between them");
  require(provider.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") ==
              std::string::npos,
          "a name has only a-z, 0-9, _ and -");
  return provider;
}

std::vector<std::string> policy_commands(const Arguments& arguments) {
  constexpr std::array<std::string_view, 8> choices{"create",       "queue",    "queue_solo",
                                                    "rematch",      "set_data", "set_member_data",
                                                    "set_settings", "say"};
  std::vector<std::string> commands;
  for (const std::string& word : arguments.texts("--policy-for")) {
    if (!arguments.has("--policy-url")) throw InputError("--policy-for needs a --policy-url");
    commands.emplace_back(
        choices.at(naming("--policy-for", [&] { return choose(word, choices, "command"); })));
  }
  // A gate on one of several ways would be none.
  const auto extend = [&](std::string_view gate, std::initializer_list<std::string> other_ways) {
    if (std::ranges::count(commands, gate) > 0) commands.insert(commands.end(), other_ways);
  };
  extend("set_data", {"create"});
  extend("set_settings", {"create", "queue"});
  extend("create", {"quick_join"});
  extend("queue", {"queue_solo", "rematch"});
  return commands;
}

server::Config config_from(const Arguments& arguments) {
  server::Config config;
  if (arguments.has("--listen")) config.listen = arguments.text("--listen");
  config.loopback_only = arguments.has("--dev");
  config.io_threads =
      static_cast<int>(arguments.number("--io-threads", 1, limits::io_threads).value_or(0));
  config.login.tokens = token_rules(arguments);
  config.login.tokens.name_claim = arguments.text("--name-claim");
  config.login.tokens.integer_ids = arguments.has("--integer-ids");
  config.login.key_set = arguments.text("--jwks");
  for (const std::string& text : arguments.texts("--provider"))
    config.providers.push_back(naming("--provider", [&] { return provider_from(text); }));
  arguments.forbid_together("--provider", "--integer-ids");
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
  config.policy_commands = policy_commands(arguments);
  config.max_clock_leap = max_clock_leap(arguments);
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
  // A reload may come while the log is being opened, before the server can take it.
  std::ignore = std::signal(SIGHUP, SIG_IGN);
  server::Config config = config_from(arguments);
  const Location location = arguments.location();
  const bool is_clustered = !location.url().empty();
  if (!is_clustered && (arguments.has("--advertise") || arguments.has("--lease"))) {
    throw InputError(
        "a directory is served by one node; for a cluster, move the log to PostgreSQL with "
        "'partylog backup'");
  }

  const Variables made_up = read_keys(arguments, is_clustered, config);
  config.on_listening = [&](const std::string& address) { announce(arguments, address, made_up); };
  if (is_clustered) {
    server::serve_in_cluster(location, config);
  } else {
    as_writer(arguments,
              [&](const std::shared_ptr<Log>& log) { server::serve(location, log, config); });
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
       {"--admin-keys", "FILE",
        "Named keys for the admin routes, with scopes; SIGHUP reads it again"},
       {"--jwks", "FILE|URL",
        "Accept tokens that these public keys have signed; needs --issuer and --audience"},
       issuer_parameter,
       audience_parameter,
       player_claim_parameter,
       hex_secret_parameter,
       {"--name-claim", "NAME", "The claim with the name that others see; by default none"},
       {"--provider", "WORDS", "A further login: 'name=psn jwks=URL issuer=TEXT audience=TEXT'",
        Need::repeatable},
       {"--integer-ids", "", "Admit only players whose id is a 64-bit integer"},
       {"--allow-origin", "ORIGIN", "Let web pages from there call the server", Need::repeatable},
       {"--tls-cert", "FILE", "Serve HTTPS with this certificate chain; SIGHUP reads it again"},
       {"--tls-key", "FILE", "Its private key"},
       {"--tls-ca", "FILE",
        "For other nodes and --jwks, certificates to trust beside the system's"},
       {"--policy-url", "URL", "The game's service that knows friends and blocks"},
       {"--policy-for", "COMMAND", "Also ask it before this command, such as queue or say",
        Need::repeatable},
       {"--policy-timeout", "DURATION", "How long to wait for it; by default 1s"},
       {"--policy-ca", "FILE", "For an https:// one, certificates to trust beside the system's"},
       {"--no-matcher", "", "Leave the entries that name no queue to an external matchmaker"},
       {"--trusted-proxy", "ADDRESS", "Believe X-Forwarded-For from this address or network",
        Need::repeatable},
       {"--idle-timeout", "DURATION",
        "Close a connection that is silent for so long; by default 60s"},
       {"--io-threads", "N", "How many threads serve the connections; by default one a core"},
       {"--retention", "DURATION", "Drop commits for good once they are this old, such as 90d"},
       leap_parameter,
       {"--advertise", "HOST:PORT", "In a cluster, where the other nodes reach this one"},
       {"--lease", "DURATION",
        "In a cluster, how long a silent node is waited for; by default 5s"}},
      "partylog serve parties --dev",
      serve};
}

}  // namespace partylog::cli
