#pragma once

#include <string_view>

#include <partylog/replay/reader.hpp>

// Times as people type them. The parsers throw `InputError`.
namespace partylog {

bool is_bare_date(std::string_view text);
bool is_time_of_day(std::string_view text);

/// The period against which a bare time of day is resolved.
struct Period {
  Time first{};
  Time last{};
  /// If this is set, days on which the log has no commit are skipped.
  const Reader* log = nullptr;
};

Period period_of(const Reader& log);

/// Accepts what `zone` parses, and also `now`, `15m ago`, a bare date and a time of day. A bare
/// date means its midnight. A time of day such as `21:40` means the latest such time within
/// `period`, or the nearest to it if there is none.
Time parse_time(std::string_view text, const TimeZone& zone, const Period& period, Time now);

/// How far past its start a typed time reaches: to the end of its second or its minute.
Duration rest_of(std::string_view text);

/// It may begin with `#`, as history prints a position. Empty for any other text.
std::optional<std::int64_t> whole_number(std::string_view text);

/// A position, as `48211` or `#48211`, or else a time.
Moment parse_moment(std::string_view text, const TimeZone& zone, const Period& period, Time now);

}  // namespace partylog
