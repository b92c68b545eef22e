#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace partylog {

using Duration = std::chrono::milliseconds;
using Time = std::chrono::sys_time<Duration>;

/// The moment at which something is due. Empty means never.
using Deadline = std::optional<Time>;

// NOLINTNEXTLINE(readability-redundant-parentheses): they keep a macro named `max` out.
inline constexpr Duration never = (Duration::max)();

constexpr Deadline after(Time start, Duration wait) {
  return wait == never ? Deadline{} : start + wait;
}

/// RFC 3339 in UTC: `2026-03-01T21:40:00.000Z`.
std::string to_string(Time time);

/// In the largest unit that is exact: `250ms`, `90s`, `5m`, `2h`, `30d` or `never`.
std::string to_string(Duration duration);

/// Reads what `to_string` writes. Throws `InputError`.
Duration parse_duration(std::string_view text);

/// The zone in which people write and read times.
class TimeZone {
 public:
  /// The machine's zone, or the one that `TZ` names.
  static TimeZone local();
  /// An IANA name such as `Europe/Oslo`. Throws `InputError`.
  static TimeZone named(std::string_view name);

  /// Reads RFC 3339; also with a space for the `T`, without seconds, or without an offset, which
  /// means this zone. Throws `InputError`, also for a time that the zone skips or repeats.
  Time parse(std::string_view text) const;

  /// Formats to the second with a `strftime` pattern.
  std::string format(Time time, const char* pattern = "%F %T") const;

  std::string name() const;

 private:
  explicit TimeZone(std::string name) : name_(std::move(name)) {}

  std::string name_;  // Empty for the local zone, which is looked up only when needed.
};

}  // namespace partylog
