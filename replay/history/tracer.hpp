#pragma once

#include <functional>
#include <map>
#include <set>
#include <vector>

#include <partylog/replay/history.hpp>
#include <partylog/replay/past.hpp>
#include <partylog/replay/players.hpp>
#include <partylog/replay/timeline.hpp>

#include "log/describe/reflect.hpp"
#include "replay/past/past_states.hpp"

namespace partylog {

PARTYLOG_DESCRIBE_ENUM(Condition, member, leader, offline, queued)

/// Finds when some players were in a party, led it, were offline or were queued. It knows no event:
/// it looks at the state after each commit that mentions them or their parties, and finds those
/// through the index. Its calls throw `DamageError`, which leaves the spans up to there.
class Tracer {
 public:
  /// Whom to follow, and when.
  struct Plan {
    std::vector<PlayerId> players{};
    /// Also the members of this party or of this player's, for as long as they are that.
    std::optional<PartyId> party{};
    std::optional<PlayerId> party_of{};
    std::optional<Time> since{};
    std::optional<Time> until{};
  };

  struct Found {
    PlayerId player;
    Span span;
    /// Of the first state in which it held.
    Position position;
  };

  /// `commits` must outlive it.
  Tracer(CommitCache& commits, Plan plan, Progress progress = {});

  /// Call it first. Returns the state at the start of the window, which is valid until `follow`.
  const State& begin();
  /// Goes on through `last`, or to the window's end. `visit` sees each commit that it stops at.
  void follow(Position last = Position{INT64_MAX},
              const std::function<void(const Commit&)>& visit = {});

  /// Whether any of them is now in a party or in the queue.
  bool is_engaged() const;
  /// In the order in which they began. Those that still hold have no `to`.
  const std::vector<Found>& found() const { return found_; }
  /// Those of the plan's `players`, and then of the others as they came. They have no names.
  std::vector<Lane> lanes() const;

 private:
  /// Where the window ends, as far as damage lets that be found.
  Position end();
  const State& state_after(Position position);
  /// `at` is empty at the start of the window.
  void sample(const State& state, std::optional<Time> at);

  Log& log_;
  Plan plan_;
  Progress progress_;
  Position log_end_;
  PastStates states_;
  PastStates::Excerpt state_;
  Position passed_{};
  std::optional<Position> end_;
  /// A commit that has none of these changes no span.
  std::vector<Mention> watched_;
  std::vector<Found> found_;

  using Holding = std::tuple<PlayerId, Condition, std::optional<PartyId>>;
  /// What holds now, with its place in `found_`.
  std::map<Holding, std::size_t> open_;
};

/// Those who shared a party with `player` at any time in the window, in the order of `position`.
/// Throws `DamageError`.
std::vector<Teammate> teammates(CommitCache& commits, const PlayerId& player,
                                std::optional<Time> since = {}, std::optional<Time> until = {});

}  // namespace partylog
