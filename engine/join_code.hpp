#pragma once

#include <string>
#include <string_view>

#include "log/codec/hash.hpp"

namespace partylog {

/// 16 Crockford Base32 characters, which hold 80 bits of `random`.
std::string make_join_code(const Hash& random);

/// What the log keeps of a code. The ways in which people mistype one do not change it.
std::string hash_join_code(std::string_view typed);

/// What the log keeps of a join's `source`; empty stays empty.
std::string hash_source(std::string_view source);

}  // namespace partylog
