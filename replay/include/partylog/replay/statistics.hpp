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
};

/// Counts what `filter` keeps. By default the interval is a round one that gives at most 40. Throws
/// `InputError` for one that gives more than `limits::intervals`.
Statistics statistics(Log& log, const Filter& filter = {}, std::optional<Duration> interval = {},
                      const Progress& progress = {});

}  // namespace partylog
