#pragma once

#include <optional>
#include <string>

#include <partylog/replay/history.hpp>
#include <partylog/replay/past.hpp>

namespace partylog {

struct Report {
  /// One page that loads nothing and runs no script.
  std::string html{};
  /// Says what was left out to keep the page readable, or why it has nothing; else empty.
  std::string omitted{};
  /// If set, the page stops there and says so.
  std::optional<DamageError> damage{};
};

/// A timeline of what `filter` keeps, with a lane for each player.
Report report(Log& log, const Filter& filter, const TimeZone& zone, const Progress& progress = {});

}  // namespace partylog
