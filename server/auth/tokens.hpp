#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/auth/key_set.hpp"
#include "server/config.hpp"

namespace partylog::server {

/// When a token that was accepted is good, with the leeway for clocks. That is never for longer
/// than `limits::token_life`, so no token outlasts the memory of an erasure that came in that time.
struct Validity {
  /// No server has accepted the token before this.
  Time since{};
  Time until{};
  /// The provider's key, which may be withdrawn before that. Empty if a secret signed the token.
  std::optional<KeyFingerprint> signer{};
  /// Which of the server's providers that is.
  std::size_t provider = 0;
};

struct Identity {
  PlayerId player{};
  std::string name{};
  Validity validity{};
};

/// `secrets` are those that may sign with HS256, and `keys` is null if there is no key set. Throws
/// an `InputError` that says why the token is not good at `now`.
Identity identity_in(std::string_view token, const std::vector<Secret>& secrets, KeySet* keys,
                     const TokenRules& rules, Time now);

/// An HS256 token that satisfies `rules`.
std::string issue_token(const PlayerId& player, Time now, Time expires_at, const Secret& secret,
                        const TokenRules& rules);

}  // namespace partylog::server
