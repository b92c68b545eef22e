#pragma once

// Each of these throws an `InputError` unless what it asks for holds.

#include <fmt/format.h>

#include <partylog/log/errors.hpp>
#include <partylog/log/limits.hpp>

namespace partylog {

template <class... Values>
[[noreturn, gnu::cold, gnu::noinline]] void reject(fmt::format_string<Values...> pattern,
                                                   Values&&... values) {
  throw InputError(fmt::format(pattern, std::forward<Values>(values)...));
}

template <class... Values>
void require(bool holds, fmt::format_string<Values...> otherwise, Values&&... values) {
  if (!holds) reject(otherwise, std::forward<Values>(values)...);
}

inline void check_range(std::string_view name, int value, int least,
                        int most = limits::largest_count) {
  require(least <= value && value <= most, "{} must be from {} to {}, not {}", name, least, most,
          value);
}

}  // namespace partylog
