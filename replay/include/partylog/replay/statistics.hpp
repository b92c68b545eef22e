#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <partylog/replay/history.hpp>
#include <partylog/replay/past.hpp>

namespace partylog {

/// How often one thing happened.
struct Series {
  /// An event's type, or a refusal's reason.
  std::string name{};
  /// Empty for a refusal, and for an event that has none.
  std::string cause{};
  std::int64_t total{};
  /// How many different players it happened to, which tells one unlucky player from an outage.
  std::int64_t players{};
  std::vector<std::int64_t> by_interval{};
};

struct Statistics {
  /// Of the first interval.
  Time start{};
  Duration interval{};
  std::int64_t commits{};
  /// Each by name and cause. Refusals include those that were only counted.
  std::vector<Series> events{};
  std::vector<Series> refusals{};
  /// If set, the counts stop there.
  std::optional<DamageError> damage{};
  /// If set, each `players` is an estimate with a standard error of 3%. All else is always exact.
  bool has_estimates = false;
};

enum class Accuracy : std::uint8_t {
  /// Estimates `players` if the filter has no player and no party, and its window has more than
  /// `limits::exactly_counted_commits`. The counts then come from the index.
  fast,
  /// Reads every commit of the window.
  exact,
};

/// Counts what `filter` keeps. By default the interval is a round one that gives at most 40. Throws
/// `InputError` for one that gives more than `limits::intervals`. Without an `accuracy` it is
/// exact.
Statistics statistics(Log& log, const Filter& filter = {}, std::optional<Duration> interval = {},
                      const Progress& progress = {});
Statistics statistics(Log& log, const Filter& filter, std::optional<Duration> interval,
                      const Progress& progress, Accuracy accuracy);

}  // namespace partylog
