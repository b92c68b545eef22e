#pragma once

#include <string_view>

#include <partylog/replay/past.hpp>

// Times as people type them. The parsers throw `InputError`.
namespace partylog {

bool is_bare_date(std::string_view text);
bool is_time_of_day(std::string_view text);

/// Where a time of day is looked for.
struct Period {
  Time first{};
  Time last{};
  /// If given, its days without a commit are passed over.
  Log* log = nullptr;
};

Period period_of(Log& log);

/// Reads what `zone` does, and also a bare date as its midnight, `now`, `15m ago`, and `21:40`,
/// which is the latest such time within `period` or, if there is none, the nearest to it.
Time parse_time(std::string_view text, const TimeZone& zone, const Period& period, Time now);

/// A position, as `48211` or `#48211`, or else a time.
Moment parse_moment(std::string_view text, const TimeZone& zone, const Period& period, Time now);

}  // namespace partylog
