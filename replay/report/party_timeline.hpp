#pragma once

#include <string>
#include <vector>

#include <partylog/replay/history.hpp>

#include "replay/history/highlight.hpp"
#include "replay/report/spans.hpp"

namespace partylog {

/// A party's members, or a player and their teammates. Unlike a report's `Timeline` it shows others
/// only while they were in that party, and so it needs no commits but the subject's own.
struct PartyTimeline {
  struct Lane {
    PlayerId player;
    /// At the end of the timeline.
    std::string name;
    /// One that reaches past the timeline has `Time::min()` or `Time::max()` at that end.
    std::vector<Span> spans;
  };

  struct Mark {
    Highlight kind{};
    /// Empty for the host's.
    PlayerId player{};
    Time at{};
    Position position{};
    /// Safe on a terminal.
    std::string sentence{};
  };

  /// The part of the window in which the subject has commits, a party or a place in the queue.
  Time from{};
  Time to{};
  /// The filter's player, and then the others as they came. If there are too many, those who stayed
  /// longest. Empty if there is no such part.
  std::vector<Lane> lanes{};
  /// Also of players without a lane, such as one whom the party refused.
  std::vector<Mark> marks{};
  std::int64_t players_left_out = 0;
  std::int64_t refusals_left_out = 0;
  /// If set, the timeline stops there.
  std::optional<DamageError> damage{};
};

/// For the filter's window, and its player or else its party.
PartyTimeline party_timeline(Log& log, const Filter& filter, const TimeZone& zone);

}  // namespace partylog
