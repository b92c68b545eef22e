#pragma once

#include <map>
#include <string>
#include <vector>

#include <partylog/replay/history.hpp>
#include <partylog/replay/past.hpp>

namespace partylog {

enum class Grouping : std::uint8_t { player, origin, party };

/// What happened to one player or party, or came from one origin.
struct Group {
  /// The id, the origin, or the party's number.
  std::string key{};
  std::int64_t commits{};
  /// The seats that were lost other than by leaving.
  std::int64_t removals{};
  std::int64_t refusals{};
  /// By the index of their `Topic`.
  std::map<std::size_t, std::int64_t> counts{};
};

struct Groups {
  /// Those with the most removals and refusals first, and then those with the most commits.
  std::vector<Group> groups{};
  /// If set, the counts stop there.
  std::optional<DamageError> damage{};
};

/// Counts what `filter` keeps. What has no player, origin or party is left out.
Groups count_groups(Log& log, const Filter& filter, Grouping by, const Progress& progress = {});

}  // namespace partylog
