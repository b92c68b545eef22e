#pragma once

#include <string>
#include <string_view>

#include <partylog/log/errors.hpp>
#include <partylog/log/time.hpp>

namespace partylog::server {

struct Keys {
  /// The key that the game's clients present.
  Secret api{};
  /// Signs player tokens.
  Secret token{};
  Secret admin{};
  /// The key that the other nodes present.
  Secret cluster{};
};

/// Never true of an empty `key`. The comparison's timing reveals nothing about the key.
bool is_key(std::string_view given, const Secret& key);

/// Whether an `Authorization` header carries `key`.
bool has_bearer_key(std::string_view authorization, const Secret& key);

/// Throws an `InputError` unless the header gives `key`, which the message calls `name`.
void require_key(std::string_view authorization, const Secret& key, std::string_view name);

/// Returns the player that these two headers authenticate. Throws an `InputError` that says what is
/// wrong.
PlayerId require_player(std::string_view authorization, std::string_view token, const Keys& keys);

/// An HS256 JWT.
std::string issue_token(const PlayerId& player, Time expires_at, const Secret& secret);

/// Throws an `InputError` that says why the token is not good at `now`.
PlayerId player_of_token(std::string_view token, const Secret& secret, Time now);

}  // namespace partylog::server
