#pragma once

#include <optional>
#include <string>
#include <vector>

#include <partylog/log/ids.hpp>
#include <partylog/log/time.hpp>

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
  /// The realm or the directory, if the `Reader` was opened by its location.
  std::string log{};
  /// A search found them only by a part of a name.
  bool is_partial_match = false;
};

/// An unbroken time for which another player shared a party with the one asked about.
struct Teammate {
  PlayerId player;
  PartyId party{};
  Time from{};
  /// Empty if they still did at the end of the window.
  std::optional<Time> to{};
  /// A commit during that time, or the last before the window.
  Position position{};
  /// The one that they had at `position`, if any.
  std::string name{};
};

std::string to_json(const KnownPlayer& player);
std::string to_json(const Teammate& teammate);

}  // namespace partylog
