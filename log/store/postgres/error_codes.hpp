#pragma once

#include <cstdint>
#include <string_view>

namespace partylog::postgres {

/// Whether, and when, a database error is worth a retry.
enum class ErrorKind : std::uint8_t {
  /// The statement lost a race with another transaction, and can be run again at once.
  conflict,
  /// The same statement can succeed later, with no change to partylog's tables or its role.
  transient,
  /// It will fail until somebody changes something.
  permanent,
};

/// `state` is a SQLSTATE. An unknown class counts as permanent.
ErrorKind kind_of_error(std::string_view state);

}  // namespace partylog::postgres
