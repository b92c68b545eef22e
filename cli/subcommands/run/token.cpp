#include <fmt/format.h>

#include "cli/input/keys.hpp"
#include "cli/output/terminal.hpp"
#include "cli/subcommands/run/token_rules.hpp"
#include "engine/validation.hpp"
#include "log/json/json.hpp"
#include "log/text/system_time.hpp"
#include "server/auth/credentials.hpp"

namespace partylog::cli {
namespace {

Exit token(const Arguments& arguments) {
  const PlayerId player = arguments.text("PLAYER");
  validate_player("PLAYER", player);
  const Duration ttl = arguments.period("--ttl").value_or(std::chrono::hours{1});
  if (ttl > limits::token_life)
    throw InputError("--ttl: no token lasts more than " + to_string(Duration{limits::token_life}));
  const Time now = system_time();
  const Time expires_at = now + ttl;
  const Secret secret = key_from(server::token_secret_variable);
  if (secret.empty())
    throw InputError(fmt::format("set {} to what the server has", server::token_secret_variable));
  const std::string text = server::issue_token(
      player, now, expires_at, signing_secret(arguments, server::token_secret_variable, secret),
      token_rules(arguments));
  say(arguments.json() ? json_line({{"token", text}, {"expires_at", to_string(expires_at)}})
                       : text);
  return Exit::fine;
}

}  // namespace

Subcommand token_command() {
  return {"token",
          "Sign a player's token for the server, with PARTYLOG_TOKEN_SECRET",
          {{"PLAYER", "", "The player's id", Need::required},
           {"--ttl", "DURATION", "How long it is good for; by default 1h"},
           issuer_parameter,
           audience_parameter,
           player_claim_parameter,
           hex_secret_parameter},
          "partylog token alice --ttl 15m",
          token};
}

}  // namespace partylog::cli
