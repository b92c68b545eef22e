#pragma once

#include <algorithm>

#include <partylog/replay/past.hpp>

#include "log/store/commit_reader.hpp"
#include "replay/history/conditions.hpp"

namespace partylog {

/// As `extent_of`, but up to the last refusal that is counted. The counts that a writer records on
/// closing have the time of the commit before them.
inline Extent extent_of_occurrences(Log& log) {
  Extent extent = extent_of(log);
  try {
    const std::optional<Commit> other = find_last(
        log, extent.last, [](const Commit& commit) { return counts_in(commit) == nullptr; });
    const Position after = other ? other->position : extent.first - 1;
    if (after >= extent.last) return extent;
    for (auto reader = CommitReader::starting_after(log, after);
         reader.head().position < extent.last && reader.advance();) {
      for (const RefusalCount& count : counts_in(reader.commit())->counts)
        extent.last_at = std::max(extent.last_at, count.last_at.value_or(extent.last_at));
    }
  } catch (const DamageError&) {  // NOLINT(bugprone-empty-catch): counting reports it.
  }
  return extent;
}

}  // namespace partylog
