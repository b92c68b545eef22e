#pragma once

#include <string_view>
#include <vector>

#include <partylog/log/errors.hpp>

#include "log/codec/hash.hpp"

namespace partylog::server {

// Where `partylog serve` finds its keys.
inline constexpr const char* api_key_variable = "PARTYLOG_API_KEY";
inline constexpr const char* token_secret_variable = "PARTYLOG_TOKEN_SECRET";
inline constexpr const char* previous_secret_variable = "PARTYLOG_PREVIOUS_TOKEN_SECRET";
inline constexpr const char* admin_key_variable = "PARTYLOG_ADMIN_KEY";
inline constexpr const char* metrics_key_variable = "PARTYLOG_METRICS_KEY";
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
};

Hash hmac_sha256(const Secret& key, std::string_view text);

/// Never true of an empty `key`. The comparison's timing reveals nothing about the key.
bool is_key(std::string_view given, const Secret& key);

/// What an `Authorization` header gives after `Bearer`; empty if it has another scheme.
std::string_view bearer_in(std::string_view authorization);

/// Whether an `Authorization` header carries `key`.
bool has_bearer_key(std::string_view authorization, const Secret& key);

/// Throws an `InputError` unless the header gives `key`, which the message calls `name`.
void require_key(std::string_view authorization, const Secret& key, std::string_view name);

}  // namespace partylog::server
