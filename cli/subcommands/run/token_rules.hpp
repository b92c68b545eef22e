#pragma once

// The flags that `serve` and `token` share.

#include "cli/input/keys.hpp"
#include "cli/subcommand.hpp"
#include "server/auth/tokens.hpp"

namespace partylog::cli {

inline constexpr Parameter issuer_parameter{"--issuer", "TEXT", "The 'iss' of players' tokens"};
inline constexpr Parameter audience_parameter{
    "--audience", "TEXT", "Their 'aud', or one that it may be; by default they must have none",
    Need::repeatable};
inline constexpr Parameter player_claim_parameter{
    "--player-claim", "NAME", "The claim that holds the player's id; by default sub"};
inline constexpr Parameter hex_secret_parameter{
    "--hex-secret", "", "The token secret is the bytes that its hex digits spell"};

/// The bytes that sign tokens, if `variable` holds `key`.
inline Secret signing_secret(const Arguments& arguments, const char* variable, const Secret& key) {
  return unless_short(
      variable, arguments.has(hex_secret_parameter.name) ? from_hex_digits(variable, key) : key);
}

inline server::TokenRules token_rules(const Arguments& arguments) {
  server::TokenRules rules{arguments.text(issuer_parameter.name),
                           arguments.texts(audience_parameter.name)};
  if (std::ranges::count(rules.audiences, "") > 0) throw InputError("--audience: it is empty");
  if (arguments.has(player_claim_parameter.name))
    rules.player_claim = arguments.text(player_claim_parameter.name);
  return rules;
}

}  // namespace partylog::cli
