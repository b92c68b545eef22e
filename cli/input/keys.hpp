#pragma once

#include <partylog/log/ids.hpp>

namespace partylog::cli {

inline constexpr const char* token_secret_variable = "PARTYLOG_TOKEN_SECRET";
inline constexpr const char* admin_key_variable = "PARTYLOG_ADMIN_KEY";

/// The key in an environment variable, trimmed of the white space that a secrets file tends to add.
/// Empty if the variable is not set.
Secret key_from(const char* variable);

/// The bytes that `digits` spell. Throws an `InputError` that names `variable`.
Secret from_hex_digits(const char* variable, const Secret& digits);

/// A short key is only a warning, since a login service that already signs with one cannot change
/// it at once.
void warn_if_short(const char* variable, const Secret& key);

}  // namespace partylog::cli
