#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <partylog/replay/history.hpp>
#include <partylog/replay/past.hpp>

#include "replay/history/times.hpp"
#include "replay/narration/narrator.hpp"

namespace partylog::cli {

/// The arguments of a subcommand. A value that cannot be parsed throws an `InputError` that names
/// it.
class Arguments {
 public:
  using Values = std::map<std::string, std::vector<std::string>, std::less<>>;

  /// With `opened`, `LOG` must name just that log.
  explicit Arguments(Values values, std::shared_ptr<Log> opened = {});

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

  bool json() const { return has("--json"); }
  const TimeZone& zone() const { return zone_; }
  /// Whether `--server` stands in place of `LOG`.
  bool names_server() const;
  /// The location that `LOG` or `DEST` names, with its realm if it is a URL.
  Location location(std::string_view name = "LOG") const;
  /// The logs that `names` stand for: a directory, or a URL with each `--realm`.
  std::vector<Location> locations(std::span<const std::string> names) const;
  /// For a subcommand that takes several logs, and so never calls `log`.
  std::shared_ptr<Log> read(const Location& one_of_the_logs) const;
  /// `LOG`, opened for reading on the first call.
  Log& log() const;

  std::optional<PlayerId> player() const;
  std::optional<PartyId> party() const;
  /// From each `--set`.
  RuleChanges changes() const;
  /// A bare time of day is resolved against `within` if that is given, and otherwise against `LOG`.
  std::optional<Time> time(std::string_view name, std::optional<Period> within = {}) const;
  /// The same, but the last moment of the second or the minute that it names.
  std::optional<Time> end_time(std::string_view name, std::optional<Period> within = {}) const;
  /// A position, or the end of a time.
  Moment moment(std::string_view name) const;
  /// From `--at` or `--position`.
  Moment moment() const;
  /// From `filter_parameters` and `--after`.
  Filter filter() const;
  /// From `--share`.
  Recipient recipient() const;

 private:
  /// `--event`, `--cause`, `--reason` and `--origin`.
  void read_content(Filter& filter) const;

  Values values_;
  TimeZone zone_ = TimeZone::local();
  mutable std::shared_ptr<Log> log_;
};

}  // namespace partylog::cli
