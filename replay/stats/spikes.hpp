#pragma once

#include <string>
#include <vector>

#include <partylog/replay/history.hpp>
#include <partylog/replay/past.hpp>

#include "projections/index/occurrences.hpp"

namespace partylog {

/// One kind of trouble, far above its normal rate.
struct Surge {
  Topic topic;
  std::int64_t count{};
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

  // Only these need the commits of the spike.
  std::int64_t commits{};
  std::int64_t players{};
  std::int64_t parties{};
  std::vector<Trait> traits{};
  /// The last restart or change of rules during it, or in the quarter of an hour before it.
  std::optional<Commit> host_change{};
};

struct Spikes {
  Duration interval{};
  /// The highest score first.
  std::vector<Spike> spikes{};
  std::int64_t left_out{};
  std::optional<DamageError> damage{};
};

/// At most `most` spikes within the window of `filter`. The normal rate also comes from outside
/// that window. Throws `InputError`.
Spikes find_spikes(Log& log, const Filter& filter, std::optional<Duration> interval,
                   std::size_t most, const Progress& progress = {});

/// Fills in the part of `spike` that needs its commits. Throws `DamageError`.
void examine_spike(Log& log, Filter filter, Spike& spike);

}  // namespace partylog
