#pragma once

#include <cstddef>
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

/// How long the entries of one queue and size of party waited for their matches.
struct QueueWaits {
  std::string queue{};
  int party_size{};
  std::int64_t matched{};
  Duration median_wait{};
  /// Nine in ten waited no longer.
  Duration p90_wait{};
  Duration longest_wait{};
};

struct Statistics {
  /// Of the first interval.
  Time start{};
  Duration interval{};
  std::int64_t commits{};
  /// Each by name and cause. Refusals include those that were only counted.
  std::vector<Series> events{};
  std::vector<Series> refusals{};
  /// If set, each `players` is an estimate with a standard error of 3%. All else is always exact.
  bool has_estimates = false;
  std::vector<std::string> notes{};
  /// By queue and size. They need every commit, so there are none with estimates.
  std::vector<QueueWaits> waits{};
};

enum class Accuracy : std::uint8_t {
  /// Estimates `players` if the filter has no player and no party, and its window has more than
  /// `limits::exactly_counted_commits`. The counts then come from the index.
  fast,
  /// Reads every commit of the window.
  exact,
};

/// Counts what `filter` keeps. By default the interval is a round one that gives at most 40. Throws
/// `InputError` for one that gives more than `limits::intervals`, and `CutShort<Statistics>`.
Statistics statistics(Log& log, const Filter& filter = {}, std::optional<Duration> interval = {},
                      const Progress& progress = {}, Accuracy accuracy = Accuracy::exact);

/// How often one kind of event or refusal happened.
struct Count {
  /// As in a `Series`.
  std::string name{};
  std::string cause{};
  bool is_refusal = false;
  /// It takes a player out of a party against their will.
  bool is_removal = false;
  std::int64_t count{};
};

enum class Grouping : std::uint8_t { player, origin, party };

/// What happened to one player or party, or came from one origin.
struct Group {
  /// The id, the origin, or the party's number.
  std::string key{};
  std::int64_t commits{};
  std::int64_t removals{};
  std::int64_t refusals{};
  std::vector<Count> counts{};
};

struct Groups {
  /// How many are given by default.
  static constexpr std::size_t usual = 20;

  Grouping by{};
  /// Those with the most removals and refusals first, and then those with the most commits.
  std::vector<Group> groups{};
  std::int64_t left_out{};
  std::vector<std::string> notes{};
};

/// One kind of trouble, far above its normal rate.
struct Surge : Count {
  /// The count that the median of the intervals around it gives for the same time.
  std::int64_t normal{};
  /// How many standard deviations its worst interval is above that median.
  double score{};
};

/// Something that at least half of a spike's excess has in common.
struct Trait {
  /// `player`, `party`, `origin`, `session`, `offline_since`, `region`, `game_mode` or `fleet`.
  std::string kind;
  std::string value;
  /// Of the spike's commits.
  std::int64_t commits{};
};

/// The surges of one stretch of time.
struct Spike {
  Time since{};
  Time until{};
  /// The highest score first. There is at least one.
  std::vector<Surge> surges{};
  std::int64_t commits{};
  std::int64_t players{};
  std::int64_t parties{};
  std::vector<Trait> traits{};
  /// The last restart or change of rules during it, or in the quarter of an hour before it.
  std::optional<Commit> host_change{};
  /// The command line that lists its worst trouble.
  std::string command{};
};

struct Spikes {
  /// How many are given by default.
  static constexpr std::size_t usual = 5;

  Duration interval{};
  /// The highest score first.
  std::vector<Spike> spikes{};
  std::int64_t left_out{};
};

std::string to_json(const Statistics& statistics);
std::string to_json(const Groups& groups);
std::string to_json(const Spikes& spikes);

}  // namespace partylog
