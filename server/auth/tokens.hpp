#pragma once

#include <string>
#include <vector>

#include "server/auth/key_set.hpp"

namespace partylog::server {

/// What a player's token must say. An empty `issuer` or `audiences` is not checked.
struct TokenRules {
  std::string issuer{};
  /// Any one of them will do.
  std::vector<std::string> audiences{};
  std::string player_claim = "sub";
  /// Empty if players' names are not taken from their tokens.
  std::string name_claim{};
  /// Admit only ids that are 64-bit integers.
  bool integer_ids = false;
};

struct Identity {
  PlayerId player{};
  std::string name{};
};

/// `secrets` are those that may sign with HS256, and `keys` is null if there is no key set. Throws
/// an `InputError` that says why the token is not good at `now`.
Identity identity_in(std::string_view token, const std::vector<Secret>& secrets, KeySet* keys,
                     const TokenRules& rules, Time now);

/// An HS256 token that satisfies `rules`.
std::string issue_token(const PlayerId& player, Time expires_at, const Secret& secret,
                        const TokenRules& rules);

}  // namespace partylog::server
