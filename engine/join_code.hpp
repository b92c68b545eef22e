#pragma once

#include <string>
#include <string_view>

#include "log/codec/hash.hpp"

namespace partylog {

/// Crockford Base32: each character holds 5 bits of `random`.
std::string make_join_code(const Hash& random, int length);

/// The hash that the log stores in place of a code. Common typing mistakes do not change it.
std::string hash_join_code(std::string_view typed);

/// The hash that the log stores in place of a join's `source`. An empty source stays empty.
std::string hash_source(std::string_view source);

}  // namespace partylog
