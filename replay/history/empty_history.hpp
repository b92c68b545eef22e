#pragma once

#include <string>

#include <partylog/replay/history.hpp>

namespace partylog {

/// Why `filter` keeps nothing: an unknown player, with ids that differ only in case; or when they
/// were seen outside the window.
std::string explain_empty_history(Log& log, const Filter& filter, const TimeZone& zone);

}  // namespace partylog
