#pragma once

#include <string_view>

#include <partylog/replay/past.hpp>

// Times as people type them. The parsers throw `InputError`.
namespace partylog {

bool is_bare_date(std::string_view text);

/// Reads what `zone` does, and also a bare date as its midnight, `now`, `15m ago`, and `21:40`,
/// which is the latest such time within `extent` or, if there is none, the nearest to it.
Time parse_time(std::string_view text, const TimeZone& zone, const Extent& extent, Time now);

/// A position, as `48211` or `#48211`, or else a time.
Moment parse_moment(std::string_view text, const TimeZone& zone, const Extent& extent, Time now);

}  // namespace partylog
