#include <array>
#include <charconv>
#include <cstdlib>
#include <sstream>

#include <date/tz.h>
#include <fmt/format.h>

#include <partylog/log/errors.hpp>
#include <partylog/log/limits.hpp>
#include <partylog/log/time.hpp>

#include "log/text.hpp"

namespace partylog {
namespace {

using namespace std::chrono_literals;

struct Unit {
  std::string_view name;
  Duration length;
};
constexpr std::array<Unit, 5> units{{{"d", 24h}, {"h", 1h}, {"m", 1min}, {"s", 1s}, {"ms", 1ms}}};

const date::time_zone& find_zone(std::string_view name) {
  if (const char* variable = std::getenv("TZ"); name.empty() && variable != nullptr) {
    name = variable;
    if (name.starts_with(':')) name.remove_prefix(1);
  }
  try {
    return *(name.empty() ? date::current_zone() : date::locate_zone(name));
  } catch (const std::runtime_error&) {
    throw InputError(fmt::format("unknown time zone {}; use a name such as UTC or Europe/Oslo",
                                 quoted_input(name)));
  }
}

struct WrittenTime {
  date::local_time<Duration> local;
  std::optional<std::chrono::minutes> offset;
};

/// With each digit as 0. The date library overflows on seconds or an offset in the wrong shape.
std::string shape_of(std::string_view text) {
  std::string shape{text};
  std::ranges::replace_if(shape, [](char letter) { return '0' <= letter && letter <= '9'; }, '0');
  return shape;
}

std::optional<WrittenTime> read_time(std::string_view text) {
  std::string words = lower_case(trimmed(text));
  if (words.find('-') != std::string_view{"yyyy"}.size()) return std::nullopt;
  if (constexpr std::string_view utc = "utc"; words.ends_with(utc))
    words.replace(words.size() - utc.size(), utc.size(), "z");
  std::istringstream in{words};
  const auto skip = [&](char expected) {
    return in.good() && in.rdbuf()->sgetc() == expected && in.ignore();
  };
  const auto finished = [&] { return !in.fail() && in.rdbuf()->sgetc() == EOF; };
  const auto next_shape = [&] {
    const auto at = in.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    return shape_of(in.view().substr(static_cast<std::size_t>(at)));
  };
  // One at a time, since in a longer pattern 21:75 would pass for 22:15.
  const auto field = [&]<class Length>(const char* pattern, Length limit) {
    Length length{};
    date::from_stream(in, pattern, length);
    if (length >= limit) in.setstate(std::ios::failbit);
    return length;
  };

  date::local_days day;
  date::from_stream(in, "%F", day);
  if (!skip('t') && !skip(' ')) return std::nullopt;
  WrittenTime written{day + field("%H:", 24h), {}};
  written.local += field("%M", 60min);
  if (skip(':')) {
    if (next_shape().starts_with("000")) return std::nullopt;
    written.local += std::chrono::floor<Duration>(field("%S", std::chrono::nanoseconds{61s}));
  }
  if (finished()) return written;

  skip(' ');
  std::chrono::minutes offset{};
  if (!skip('z')) {
    const bool is_behind = skip('-');
    const std::string shape = is_behind || skip('+') ? next_shape() : "";
    if (shape != "00" && shape != "0000" && shape != "00:00") return std::nullopt;
    offset = field("%H", 24h);
    skip(':');
    if (shape != "00") offset += field("%M", 60min);
    if (is_behind) offset = -offset;
  }
  written.offset = offset;
  return finished() ? std::optional{written} : std::nullopt;
}

}  // namespace

std::string to_string(Time time) {
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date{day};
  const std::chrono::hh_mm_ss clock{time - day};
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", int{date.year()},
                     unsigned{date.month()}, unsigned{date.day()}, clock.hours().count(),
                     clock.minutes().count(), clock.seconds().count(), clock.subseconds().count());
}

std::string to_string(Duration duration) {
  if (duration == never) return "never";
  if (duration == 0s) return "0s";
  const Unit& unit = *std::ranges::find_if(
      units, [&](const Unit& candidate) { return duration % candidate.length == 0s; });
  return fmt::format("{}{}", duration / unit.length, unit.name);
}

Duration parse_duration(std::string_view text) {
  const std::string word = lower_case(trimmed(text));
  if (word == "never") return never;
  if (word == "0") return 0s;
  const char* const end = word.data() + word.size();
  std::uint64_t count = 0;
  const auto [rest, error] = std::from_chars(word.data(), end, count);
  const auto* unit = std::ranges::find(units, trimmed({rest, end}), &Unit::name);
  if (error == std::errc::invalid_argument || unit == units.end()) {
    throw InputError(fmt::format(
        "{} is not a duration; write a whole number with its unit, such as 250ms, 60s, 5m, 2h or "
        "30d, or never",
        quoted_input(text)));
  }
  const auto most = static_cast<std::uint64_t>(limits::longest_duration / unit->length);
  if (error != std::errc{} || count > most) {
    throw InputError(fmt::format("{} is longer than {}; write never instead", quoted_input(text),
                                 to_string(limits::longest_duration)));
  }
  return unit->length * static_cast<std::int64_t>(count);
}

TimeZone TimeZone::local() { return TimeZone{""}; }

TimeZone TimeZone::named(std::string_view name) {
  return TimeZone{find_zone(lower_case(name) == "utc" ? "UTC" : name).name()};
}

Time TimeZone::parse(std::string_view text) const {
  const std::optional<WrittenTime> written = read_time(text);
  if (!written) {
    throw InputError(
        fmt::format("{} is not a time; write it as 2026-03-01T21:40:00Z or 2026-03-01 21:40",
                    quoted_input(text)));
  }
  const Time as_utc{written->local.time_since_epoch()};
  if (written->offset) return as_utc - *written->offset;

  const date::local_info info = find_zone(name_).get_info(written->local);
  if (info.result != date::local_info::unique) {
    const bool skipped = info.result == date::local_info::nonexistent;
    throw InputError(fmt::format("{} {} in {}, where the clocks change then; add an offset or Z",
                                 quoted_input(text), skipped ? "does not occur" : "occurs twice",
                                 name()));
  }
  return as_utc - info.first.offset;
}

std::string TimeZone::format(Time time, const char* pattern) const {
  const auto second = std::chrono::floor<std::chrono::seconds>(time);
  return date::format(pattern, date::make_zoned(&find_zone(name_), second));
}

std::string TimeZone::name() const { return find_zone(name_).name(); }

}  // namespace partylog
