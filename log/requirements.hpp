#pragma once

// Each of these throws an `InputError` unless what it asks for holds.

#include <fmt/format.h>

#include <partylog/log/errors.hpp>
#include <partylog/log/limits.hpp>

namespace partylog {

[[noreturn, gnu::cold, gnu::noinline]] inline void reject(fmt::string_view pattern,
                                                          fmt::format_args values) {
  throw InputError(fmt::vformat(pattern, values));
}

template <class... Values>
void require(bool holds, fmt::format_string<Values...> otherwise, Values&&... values) {
  if (!holds) reject(otherwise, fmt::make_format_args(values...));
}

inline void check_range(std::string_view name, int value, int least,
                        int most = limits::largest_count) {
  require(least <= value && value <= most, "{} must be from {} to {}, not {}", name, least, most,
          value);
}

}  // namespace partylog
