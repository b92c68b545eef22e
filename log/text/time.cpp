#include <array>
#include <charconv>
#include <cstdlib>
#include <regex>
#include <set>

#include <absl/strings/str_replace.h>
#include <absl/time/time.h>
#include <fmt/format.h>

#include <partylog/log/errors.hpp>
#include <partylog/log/limits.hpp>
#include <partylog/log/time.hpp>

#include "log/platform/platform.hpp"
#include "log/text/text.hpp"
#include "log/text/time_text.hpp"

namespace partylog {
namespace {

using namespace std::chrono_literals;

struct Unit {
  std::string_view name;
  Duration length;
};
constexpr std::array<Unit, 5> units{{{"d", 24h}, {"h", 1h}, {"m", 1min}, {"s", 1s}, {"ms", 1ms}}};

constexpr std::string_view machine_zone = "localtime";

std::string local_zone_name() {
  const char* variable = std::getenv("TZ");
  const std::string known = platform::machine_time_zone();
  std::string_view name = known.empty() ? machine_zone : known;
  if (variable != nullptr) name = variable;
  if (name.starts_with(':')) name.remove_prefix(1);
  constexpr std::string_view directory = "zoneinfo/";
  if (const auto at = name.rfind(directory); at != std::string_view::npos)
    name.remove_prefix(at + directory.size());
  return std::string{name.empty() ? "UTC" : name};
}

InputError unknown_zone(std::string_view name) {
  return InputError{fmt::format("unknown time zone {}; use a name such as UTC or Europe/Oslo",
                                quoted_input(name))};
}

/// Abseil applies the rule at the end of a zone file, which a slim file relies on for present-day
/// times.
absl::TimeZone find_zone(const std::string& name) {
  platform::provide_time_zones();
  if (name == machine_zone) return absl::LocalTimeZone();
  absl::TimeZone zone;
  if (absl::LoadTimeZone(name, &zone)) return zone;
  // TZ may also hold a rule such as JST-9, which only the C library reads.
  static const std::regex rule{R"(^([A-Za-z]{3,16}|<[-+0-9A-Za-z]{3,16}>)[-+]?\d)"};
  const bool is_a_rule = name == local_zone_name() && std::regex_search(name, rule);
  if (is_a_rule && absl::LoadTimeZone("libc:localtime", &zone)) return zone;
  throw unknown_zone(name);
}

struct WrittenTime {
  std::chrono::local_time<Duration> local;
  std::optional<std::chrono::minutes> offset;
};

/// The form that `to_string` writes, which is nearly all that programs send.
std::optional<Time> read_own_form(std::string_view text) {
  if (text.size() != std::string_view{"2026-03-01T21:40:00.000Z"}.size()) return std::nullopt;
  const auto number = [&](std::size_t at, std::size_t digits) {
    unsigned value = 0;
    std::from_chars(&text[at], &text[at + digits], value);
    return static_cast<int>(value);
  };
  const Time time = std::chrono::sys_days{std::chrono::year{number(0, 4)} / number(5, 2) / 1} +
                    std::chrono::days{number(8, 2) - 1} + number(11, 2) * 1h +
                    number(14, 2) * 1min + number(17, 2) * 1s + number(20, 3) * 1ms;
  return TimeText{time}.view() == text ? std::optional{time} : std::nullopt;
}

/// This uses a regex because library parsers take one format, and people write a time in many ways.
std::optional<WrittenTime> read_time(std::string_view text) {
  static const std::regex shape{R"((\d{4})-(\d\d?)-(\d\d?)[t ]([01]?\d|2[0-3]):([0-5]?\d))"
                                R"((?::([0-5]?\d|60)(?:\.(\d{1,3})\d{0,6})?)?)"
                                R"(( ?(?:z|utc|([+-])([01]\d|2[0-3])(?::?([0-5]\d))?))?)"};
  enum Part : std::uint8_t {
    Year = 1,
    Month,
    Day,
    Hour,
    Minute,
    Second,
    Fraction,
    Zone,
    Sign,
    ZoneHours,
    ZoneMinutes
  };

  const std::string words = lower_case(trimmed(text));
  std::smatch parts;
  if (!std::regex_match(words, parts, shape)) return std::nullopt;
  const auto number = [&](Part part) { return parts[part].matched ? std::stoi(parts[part]) : 0; };
  const std::chrono::year_month_day day =
      std::chrono::year{number(Year)} / number(Month) / number(Day);
  if (!day.ok()) return std::nullopt;

  const Duration fraction{std::stoi(fmt::format("{:0<3}", parts.str(Fraction)))};
  WrittenTime written{std::chrono::local_days{day} + number(Hour) * 1h + number(Minute) * 1min +
                          number(Second) * 1s + fraction,
                      {}};
  const std::chrono::minutes offset = number(ZoneHours) * 1h + number(ZoneMinutes) * 1min;
  if (parts[Zone].matched) written.offset = parts[Sign] == "-" ? -offset : offset;
  return written;
}

}  // namespace

TimeText::TimeText(Time time) {
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date{day};
  const std::chrono::hh_mm_ss clock{time - day};
  char* next = text_.data();
  // Every answer has a time or two, and `fmt` pads slowly.
  const auto put = [&](std::int64_t part, int digits, char after) {
    auto value = static_cast<unsigned>(part);
    for (int place = digits; place-- > 0; value /= 10)
      next[place] = static_cast<char>('0' + value % 10);
    next[digits] = after;
    next += digits + 1;
  };
  if (const int year{date.year()}; year >= 0 && year <= 9999) {
    put(year, 4, '-');
  } else {
    next = fmt::format_to(next, "{:04}-", year);
  }
  put(unsigned{date.month()}, 2, '-');
  put(unsigned{date.day()}, 2, 'T');
  put(clock.hours().count(), 2, ':');
  put(clock.minutes().count(), 2, ':');
  put(clock.seconds().count(), 2, '.');
  put(clock.subseconds().count(), 3, 'Z');
  size_ = static_cast<std::size_t>(next - text_.data());
}

std::string to_string(Time time) { return std::string{TimeText{time}.view()}; }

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
  // Reject paths, since Abseil would open any file that one names.
  static const std::regex shape{"[A-Za-z][-+/0-9A-Z_a-z]{0,63}"};
  const std::string meant{lower_case(name) == "utc" ? "UTC" : name};
  if (!std::regex_match(meant, shape)) throw unknown_zone(name);
  find_zone(meant);
  return TimeZone{meant};
}

Time TimeZone::parse(std::string_view text) const {
  if (const std::optional<Time> time = read_own_form(text)) return *time;
  const std::optional<WrittenTime> written = read_time(text);
  if (!written) {
    throw InputError(
        fmt::format("{} is not a time; write it as 2026-03-01T21:40:00Z or 2026-03-01 21:40",
                    quoted_input(text)));
  }
  const Time as_utc{written->local.time_since_epoch()};
  if (written->offset) return as_utc - *written->offset;

  const auto second = std::chrono::floor<std::chrono::seconds>(as_utc);
  const absl::CivilSecond civil = absl::CivilSecond{} + second.time_since_epoch().count();
  const absl::TimeZone zone = find_zone(name());
  // Check each candidate, since Abseil offers some wrong ones when TZ holds a rule.
  const absl::TimeZone::TimeInfo readings = zone.At(civil);
  std::set moments{readings.pre, readings.post};
  std::erase_if(moments, [&](absl::Time moment) { return zone.At(moment).cs != civil; });
  if (moments.size() != 1) {
    throw InputError(fmt::format("{} {} in {}, where the clocks change then; add an offset or Z",
                                 quoted_input(text),
                                 moments.empty() ? "does not occur" : "occurs twice", name()));
  }
  return Time{Duration{absl::ToUnixMillis(*moments.begin())}} + (as_utc - second);
}

std::string TimeZone::format(Time time, const char* pattern) const {
  // Abseil would pass these to `strftime`, which on Windows lacks them.
  const std::string spelt_out = absl::StrReplaceAll(
      pattern, {{"%%", "%%"}, {"%F", "%Y-%m-%d"}, {"%T", "%H:%M:%S"}, {"%R", "%H:%M"}});
  return absl::FormatTime(spelt_out, absl::FromUnixMillis(time.time_since_epoch().count()),
                          find_zone(name()));
}

std::string TimeZone::name() const {
  if (!name_.empty()) return name_;
  static const std::string local = local_zone_name();
  return local;
}

}  // namespace partylog
