#pragma once

#include <cstdint>
#include <string_view>

namespace partylog::postgres {

/// What an error of the database calls for.
enum class ErrorKind : std::uint8_t {
  /// The statement lost a race with another transaction, and can be run again at once.
  conflict,
  /// The same statement can succeed later, with no change to partylog's tables or its role.
  transient,
  /// It will fail until somebody changes something.
  permanent,
};

/// `state` is a SQLSTATE. One of an unknown class is permanent.
ErrorKind kind_of_error(std::string_view state);

}  // namespace partylog::postgres
