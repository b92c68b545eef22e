#pragma once

#include <string>
#include <string_view>

#include <partylog/log/errors.hpp>
#include <partylog/log/time.hpp>

namespace partylog::server {

struct Keys {
  /// Of the game's clients.
  Secret api{};
  /// Signs player tokens.
  Secret token{};
  Secret admin{};
  /// Of the other nodes.
  Secret cluster{};
};

/// Whether an `Authorization` header gives `key`, in a time that tells nothing about it.
bool bears(std::string_view authorization, const Secret& key);

/// Throws an `InputError` unless the header gives `key`, which the message calls `name`.
void require_key(std::string_view authorization, const Secret& key, std::string_view name);

/// The player of a request with these two headers. Throws an `InputError` that says what is wrong.
PlayerId require_player(std::string_view authorization, std::string_view token, const Keys& keys);

/// An HS256 JWT.
std::string issue_token(const PlayerId& player, Time expires_at, const Secret& secret);

/// Throws an `InputError` that says why the token is not good at `now`.
PlayerId player_of_token(std::string_view token, const Secret& secret, Time now);

}  // namespace partylog::server
