#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <partylog/replay/past.hpp>
#include <partylog/replay/timeline.hpp>

#include "replay/past/commit_cache.hpp"

namespace partylog {

struct Row {
  Commit commit{};
  /// Safe on a terminal.
  std::string sentence{};
};

/// The data that a report shows, without its presentation.
struct Chart {
  Time from{};
  Time to{};
  /// If the filter matches too many commits, those with the worst trouble stay. Among equals, these
  /// are the ones in the middle of its window, or the latest if it has no window.
  std::vector<Row> rows{};
  std::vector<Lane> lanes{};
  /// If so, only the lanes of that player and of whoever took their seat are whole. The others show
  /// the time in the subject's party, as a timeline's do.
  bool has_subject = false;
  std::int64_t commits_left_out = 0;
  std::int64_t players_left_out = 0;
  std::optional<DamageError> damage{};
};

Chart chart_of(CommitCache& commits, const Filter& filter, const TimeZone& zone,
               const Progress& progress);

/// Counted refusals too.
bool is_refusal_of(const Commit& commit, const PlayerId& player);
/// Whether they lost their seat other than by leaving or moving.
bool is_eviction_of(const Commit& commit, const PlayerId& player);

}  // namespace partylog
