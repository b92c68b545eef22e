#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <partylog/log/ids.hpp>
#include <partylog/log/lobby.hpp>
#include <partylog/log/time.hpp>

/// @file
/// The rules of a queue and a player's profile, which docs/queues.md explains.
namespace partylog {

/// Who makes a queue's matches.
enum class MatchedBy : std::uint8_t { engine, host };

/// How one queue makes its matches. Only `team_size` has to be set. Later releases add rules.
struct QueueRules {
  int teams = 2;
  int team_size = 0;
  /// How small the teams may be once the oldest entry has waited `fill_wait`.
  std::optional<int> min_team_size{};
  Duration fill_wait = std::chrono::seconds{30};
  /// Empty allows every size up to `team_size`.
  std::vector<int> party_sizes{};
  /// The widest gap between two entries' ratings, what each `widen_every` adds, and where it stops.
  std::optional<int> rating_gap{};
  int rating_step = 0;
  std::optional<int> rating_limit{};
  /// The worst ping to the match's region that is allowed at first, in milliseconds. It widens as
  /// the rating gap does.
  std::optional<int> max_ping{};
  int ping_step = 0;
  std::optional<int> ping_limit{};
  Duration widen_every = std::chrono::seconds{10};
  /// The attributes in which all players of a match agree.
  std::vector<std::string> same{};
  /// With 0s nobody has to confirm.
  Duration accept_within{};
  Duration match_ttl = std::chrono::hours{3};
  MatchedBy matcher = MatchedBy::engine;

  friend bool operator==(const QueueRules&, const QueueRules&) = default;
};

namespace detail {
struct AvoidedIdKind {
  static const std::string& text_of(const std::same_as<PlayerId> auto& id) { return id.str(); }
};
}  // namespace detail

/// The id of a player whom another avoids. A `PlayerId` converts to it. It is a type of its own, so
/// that being avoided does not put a commit into that player's history.
using AvoidedId = Text<detail::AvoidedIdKind>;

/// What the game knows of a player who queues. It is logged, and no player is shown it.
struct Profile {
  PlayerId player{};
  std::optional<double> rating{};
  /// Keys match `[a-z0-9_]+`.
  TextMap attributes{};
  std::vector<AvoidedId> avoid{};
};

enum class MatchState : std::uint8_t { accepting, playing };

/// A player's place in a match.
struct Seat {
  PlayerId player{};
  /// From 0.
  int team{};
  /// The one with which they queued.
  EntryId entry{};
  bool confirmed = false;
};

}  // namespace partylog
