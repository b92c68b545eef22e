#pragma once

#include <optional>
#include <set>

#include <partylog/replay/redecide.hpp>

#include "replay/past/excerpt.hpp"

namespace partylog {

/// All that can affect a player or a party within a window, under any rules: whoever has had to do
/// with them, whoever has had to do with those, and so on.
struct Reach {
  /// Their records just before the window.
  Subjects subjects;
  /// Their commits in it, and those that concern everyone.
  std::set<Position> commits;
};

/// Of the question's player and party. Throws as `Slices` does, also `NeedsWholeState` if it is too
/// large to be of use.
Reach reach_of(const RedecideQuestion& question, CommitRange window, CommitCache& commits,
               Slices& slices);

}  // namespace partylog
