#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "replay/flags/times.hpp"

namespace partylog {

enum class Need : std::uint8_t { optional, required, repeatable, one_or_more };

struct Parameter {
  /// `LOG` is a positional, `--at` an option.
  std::string_view name;
  /// What an option takes, such as `TIME`; empty for a flag.
  std::string_view takes;
  std::string_view help;
  Need need = Need::optional;

  constexpr bool is_flag() const { return name.starts_with('-') && takes.empty(); }
};

/// Values as people type them, on a command line, in a URL or to the C API. One that cannot be
/// parsed throws an `InputError` that names it.
class Flags {
 public:
  /// By the name of their `Parameter`.
  using Values = std::map<std::string, std::vector<std::string>, std::less<>>;

  /// `open` gives the log that they are about. It is called once, when that is first needed.
  Flags(Values values, std::function<Reader()> open);

  bool has(std::string_view name) const { return values_.contains(name); }
  /// Empty if it was not given.
  std::string text(std::string_view name) const;
  /// All the values of a repeatable option.
  std::vector<std::string> texts(std::string_view name) const;
  std::optional<std::int64_t> number(std::string_view name, std::int64_t least,
                                     std::int64_t most = INT64_MAX) const;
  std::optional<Duration> duration(std::string_view name) const;
  /// A duration that is neither zero nor `never`.
  std::optional<Duration> period(std::string_view name) const;
  void forbid_together(std::string_view one, std::string_view other) const;

  /// From `--tz`.
  const TimeZone& zone() const { return zone_; }
  /// It tells times in `zone`.
  const Reader& reader() const;

  std::optional<PlayerId> player() const;
  std::optional<PartyId> party() const;
  /// From each `--set`.
  RuleChanges changes() const;
  /// A bare time of day is resolved against `within` if that is given, and otherwise against the
  /// log.
  std::optional<Time> time(std::string_view name, std::optional<Period> within = {}) const;
  /// The same, but the last moment of the second or the minute that it names.
  std::optional<Time> end_time(std::string_view name, std::optional<Period> within = {}) const;
  /// A position, or the end of a time.
  Moment moment(std::string_view name) const;
  /// From `--at` or `--position`.
  Moment moment() const;
  /// From `--player`, `--party`, the window, the conditions and `--after`.
  Filter filter() const;
  /// From `--share`.
  Recipient recipient() const;
  /// From `--limit` and `--cursor`.
  Paging paging() const;

 private:
  /// `--event`, `--cause`, `--reason`, `--origin` and `--match`.
  void read_content(Filter& filter) const;

  Values values_;
  TimeZone zone_ = TimeZone::local();
  std::function<Reader()> open_;
  mutable std::optional<Reader> reader_;
};

}  // namespace partylog
