#pragma once

#include <string>

#include <partylog/replay/history.hpp>

namespace partylog {

/// Explains why `filter` matches nothing. For an unknown player, it suggests ids that differ only
/// in case. Otherwise it says when they were seen outside the window.
std::string explain_empty_history(Log& log, const Filter& filter, const TimeZone& zone);

}  // namespace partylog
