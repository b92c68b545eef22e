#pragma once

#include <cstdint>

#include <partylog/log/commit.hpp>

namespace partylog {

/// Makes each free text and each map of `request` as large as its limit allows. `variant` picks the
/// characters, from those that compress best to those that JSON spells longest.
void fill_limits(Request& request, std::uint64_t variant);

}  // namespace partylog
