#pragma once

// Who a log has seen. These throw `DamageError`.

#include <string>
#include <string_view>
#include <vector>

#include <partylog/log/commit.hpp>
#include <partylog/log/log.hpp>

#include "log/json/json.hpp"

namespace partylog {

/// Both are empty if only the base of a pruned log has it.
struct Sightings {
  std::optional<Time> first{};
  std::optional<Time> last{};
};

struct NameUse {
  std::string name;
  /// The connections with this name.
  Sightings seen{};
};

struct KnownPlayer {
  PlayerId id;
  /// The commits that name them.
  Sightings seen{};
  /// In the order of their first use.
  std::vector<NameUse> names{};
};

/// Those of `players` whom the log names, by id.
std::vector<KnownPlayer> look_up_players(Log& log, const std::vector<PlayerId>& players);

/// The players with `text` as their id, or as a name that they have used, by id. Case and the white
/// space around it are ignored.
std::vector<KnownPlayer> find_players(Log& log, std::string_view text);

json::object player_json(const KnownPlayer& player);

}  // namespace partylog
