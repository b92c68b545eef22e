#pragma once

#include <partylog/log/ids.hpp>

namespace partylog::cli {

inline constexpr const char* token_secret_variable = "PARTYLOG_TOKEN_SECRET";
inline constexpr const char* admin_key_variable = "PARTYLOG_ADMIN_KEY";

/// The key in an environment variable, trimmed of the white space that a secrets file tends to add.
/// Empty if the variable is not set.
Secret key_from(const char* variable);

}  // namespace partylog::cli
