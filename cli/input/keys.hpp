#pragma once

#include <partylog/log/ids.hpp>

namespace partylog::cli {

/// The key in an environment variable, trimmed of the white space that a secrets file tends to add.
/// Empty if the variable is not set.
Secret key_from(const char* variable);

/// The key to present to a server's admin routes. Throws an `InputError` if there is none.
Secret admin_key();

/// The bytes that `digits` spell. Throws an `InputError` that names `variable`.
Secret from_hex_digits(const char* variable, const Secret& digits);

/// Returns `key`, which may be empty. Throws an `InputError` that names `variable` if it is so
/// short that it might be guessed.
Secret unless_short(const char* variable, Secret key);

}  // namespace partylog::cli
