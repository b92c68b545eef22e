#pragma once

// Who was in a party with whom. These throw `DamageError`.

#include <map>
#include <vector>

#include <partylog/replay/history.hpp>

#include "projections/index/index.hpp"

namespace partylog {

/// The members of `party` just before `position`, each with when they joined.
std::map<PlayerId, Time> roster_before(Log& log, Index& index, PartyId party, Position position);

/// An unbroken time for which another player shared a party with the one asked about.
struct Teammate {
  PlayerId player;
  PartyId party{};
  Time from{};
  /// Empty if they still did at the end of the window.
  std::optional<Time> to{};
  /// A commit during that time, or the first of the window.
  Position position{};
};

/// Those who shared a party with `player` at any time in the window, in the order of `position`.
std::vector<Teammate> teammates(Log& log, const PlayerId& player, std::optional<Time> since = {},
                                std::optional<Time> until = {});

}  // namespace partylog
