#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <partylog/replay/report.hpp>

#include "replay/narration/narrator.hpp"
#include "replay/report/spans.hpp"

namespace partylog {

struct Lane {
  PlayerId player{};
  /// Their id, with any name.
  std::string label{};
  std::vector<Span> spans{};
};

struct Row {
  Commit commit{};
  /// Safe on a terminal.
  std::string sentence{};
};

/// The data that a report shows, without its presentation.
struct Timeline {
  Time from{};
  Time to{};
  /// If the filter matches too many commits, those with the worst trouble stay. Among equals, these
  /// are the ones in the middle of its window, or the latest if it has no window.
  std::vector<Row> rows{};
  std::vector<Lane> lanes{};
  std::int64_t commits_left_out = 0;
  std::int64_t players_left_out = 0;
  std::optional<DamageError> damage{};
};

/// For `Recipient::player` it has only their own lane, and what the game showed them.
Timeline timeline_of(Log& log, const Filter& filter, const TimeZone& zone, Recipient recipient,
                     const Progress& progress);

/// `report`, for either recipient.
Report report_for(Recipient recipient, Log& log, const Filter& filter, const TimeZone& zone,
                  const Progress& progress);

/// Where a commit is drawn. Refusals that were only counted are drawn where they began.
Time time_of(const Commit& commit);

/// Counted refusals too.
bool is_refusal_of(const Commit& commit, const PlayerId& player);
/// Whether they lost their seat other than by leaving or moving.
bool is_eviction_of(const Commit& commit, const PlayerId& player);

}  // namespace partylog
