#include "replay/flags/times.hpp"

#include <charconv>

#include <fmt/format.h>

#include "log/text/text.hpp"

namespace partylog {
namespace {

using namespace std::chrono_literals;

/// Noon is never skipped or repeated, whatever the length of the day.
Time noon_of(Time day, const TimeZone& zone) { return zone.parse(zone.format(day, "%F 12:00")); }

/// Finds the last day with a commit, no later than the day of `day`, and returns a time on it.
/// Returns `day` itself if there is none, or if damage hides it.
Time last_day_with_commits(Time day, const Reader& log, const TimeZone& zone) try {
  const Extent until_then = log.extent(noon_of(day, zone) + 12h - 1ms);
  return until_then.last < until_then.first ? day : std::min(day, until_then.last_at);
} catch (const DamageError&) {
  return day;
}

Time latest_within(std::string_view time_of_day, const TimeZone& zone, const Period& period) {
  try {
    TimeZone::named("UTC").parse(fmt::format("2000-01-01 {}", time_of_day));
  } catch (const InputError&) {
    throw InputError(
        fmt::format("{} is not a time; write it as 21:40 or 21:40:02", quoted_input(time_of_day)));
  }
  const auto on_day_of = [&](Time day) {
    return zone.parse(fmt::format("{} {}", zone.format(day, "%F"), time_of_day));
  };
  const Time on_last_day = on_day_of(period.last);
  if (period.first <= on_last_day && on_last_day <= period.last) return on_last_day;
  const Time other =
      on_day_of(noon_of(period.last, zone) + (on_last_day > period.last ? -24h : 24h));
  if (period.log != nullptr && period.first <= other && other <= period.last)
    return on_day_of(last_day_with_commits(other, *period.log, zone));
  const auto distance = [&](Time time) {
    return std::max({period.first - time, time - period.last, Duration{}});
  };
  return distance(other) < distance(on_last_day) ? other : on_last_day;
}

}  // namespace

bool is_bare_date(std::string_view text) {
  text = trimmed(text);
  return std::ranges::count(text, '-') == 2 &&
         text.find_first_not_of("0123456789-") == std::string_view::npos;
}

bool is_time_of_day(std::string_view text) {
  text = trimmed(text);
  const std::size_t colon = text.find(':');
  return (colon == 1 || colon == 2) && text.find_first_not_of("0123456789") == colon;
}

Period period_of(const Reader& log) {
  const Extent extent = log.extent();
  return {extent.first_at, extent.last_at, &log};
}

Time parse_time(std::string_view text, const TimeZone& zone, const Period& period, Time now) {
  const std::string words = lower_case(trimmed(text));
  if (words == "now") return now;
  if (constexpr std::string_view ago = "ago"; words.ends_with(ago)) {
    const Duration back = parse_duration(words.substr(0, words.size() - ago.size()));
    if (back == never) throw InputError("'never ago' is not a time");
    return now - back;
  }
  if (is_bare_date(words)) return zone.parse(words + " 00:00");
  return is_time_of_day(words) ? latest_within(words, zone, period) : zone.parse(text);
}

Duration rest_of(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return {};
  const std::string_view clock =
      text.substr(colon, text.find_first_not_of("0123456789:.", colon) - colon);
  if (clock.find('.') != std::string_view::npos) return {};
  return (std::ranges::count(clock, ':') == 1 ? 1min : 1s) - 1ms;
}

std::optional<std::int64_t> whole_number(std::string_view text) {
  std::string_view digits = trimmed(text);
  if (digits.starts_with('#')) digits.remove_prefix(1);
  std::int64_t value = 0;
  const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), value);
  return failure == std::errc{} && end == digits.end() ? std::optional{value} : std::nullopt;
}

Moment parse_moment(std::string_view text, const TimeZone& zone, const Period& period, Time now) {
  if (const auto position = whole_number(text); position >= 0)
    return {.position = Position{*position}};
  return {.at = parse_time(text, zone, period, now)};
}

}  // namespace partylog
