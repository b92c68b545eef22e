#pragma once

#include <map>

#include "projections/finding.hpp"

namespace partylog::server {

/// What the game's policy has said of the players that one player's search has come across. Parties
/// change while it is asked, so a search may take several questions.
struct Screening {
  /// For each player, whether a block stands between them and the one who searches.
  std::map<PlayerId, bool> is_blocked{};
  int questions = 0;

  friend bool operator==(const Screening&, const Screening&) = default;
};

struct Screened {
  /// As `Facts::blocked`. A player of whom nothing is known counts as blocked.
  std::vector<PlayerId> blocked{};
  /// Whom to ask about before the search runs again. Empty if it is settled.
  std::vector<PlayerId> unknown{};
};

/// `search` looks for `wanted` parties, and returns how many it has found.
Screened screen(const Screening& known, int wanted, const std::function<int(const Hides&)>& search);

}  // namespace partylog::server
