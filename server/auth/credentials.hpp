#pragma once

#include <string_view>
#include <vector>

#include <partylog/log/errors.hpp>

namespace partylog::server {

struct Keys {
  /// The key that the game's clients present.
  Secret api{};
  /// Any of these may have signed a player's token.
  std::vector<Secret> token_secrets{};
  Secret admin{};
  /// The key that the other nodes present.
  Secret cluster{};
};

/// Never true of an empty `key`. The comparison's timing reveals nothing about the key.
bool is_key(std::string_view given, const Secret& key);

/// What an `Authorization` header gives after `Bearer`; empty if it has another scheme.
std::string_view bearer_in(std::string_view authorization);

/// Whether an `Authorization` header carries `key`.
bool has_bearer_key(std::string_view authorization, const Secret& key);

/// Throws an `InputError` unless the header gives `key`, which the message calls `name`.
void require_key(std::string_view authorization, const Secret& key, std::string_view name);

}  // namespace partylog::server
