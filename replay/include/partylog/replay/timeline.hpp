#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <partylog/replay/history.hpp>

namespace partylog {

struct TimelineQuestion {
  /// Give one of these two.
  std::optional<PlayerId> player{};
  std::optional<PartyId> party{};
  /// Both ends are included.
  std::optional<Time> since{};
  std::optional<Time> until{};
};

/// In the order in which they are drawn, each over those before it.
enum class Condition : std::uint8_t { member, leader, offline, queued };

/// An unbroken time for which a player was in one condition.
struct Span {
  Condition condition{};
  /// Only for `member` and `leader`.
  std::optional<PartyId> party{};
  /// Empty where it reaches beyond the window.
  std::optional<Time> from{};
  std::optional<Time> to{};
};

/// One player's row in a timeline.
struct Lane {
  PlayerId player{};
  /// At the end of the timeline; empty if they had none.
  std::string name{};
  /// By condition, and then by time.
  std::vector<Span> spans{};
};

/// A restart or a change of rules, a removal, or a refusal.
struct Mark {
  Highlight kind{};
  /// Who was removed or refused; empty for the host.
  PlayerId player{};
  Time at{};
  Position position{};
  /// English that is safe on a terminal. The wording may change between releases.
  std::string text{};
};

/// A party's members, or a player and their teammates. The spans of a member or a teammate cover
/// only their time in that party.
struct Timeline {
  /// The part of the window in which the subject has commits, a party or a place in the queue.
  Time from{};
  Time to{};
  /// The question's player, and then the others as they came. If there are too many, those who
  /// stayed longest. Empty if there is no such part.
  std::vector<Lane> lanes{};
  /// Also of players without a lane, such as one whom the party refused.
  std::vector<Mark> marks{};
  std::int64_t players_left_out = 0;
  std::int64_t refusals_left_out = 0;
  /// Why there are no lanes, or that pruning has taken the start of the window.
  std::vector<std::string> notes{};
};

/// As `partylog timeline --json` prints it.
std::string to_json(const Timeline& timeline);

}  // namespace partylog
