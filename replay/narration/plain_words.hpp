#pragma once

// Sentences for a player who knows nothing of the engine: they say "you", and have no id, position
// or code. Players' names pass through as they are: escape the result.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <partylog/replay/history.hpp>

namespace partylog {

/// Whom a player has met, with the names that the game showed them.
class Acquaintances {
 public:
  explicit Acquaintances(PlayerId viewer) : viewer_(std::move(viewer)) {}

  const PlayerId& viewer() const { return viewer_; }
  /// An empty `name` changes nothing.
  void meet(const PlayerId& player, std::string name);

  /// Their name, or else their id if people would take that for a name. Else empty.
  std::string name_of(const PlayerId& player) const;
  /// `Ann`, `you` or `another player`.
  std::string called(const PlayerId& player) const { return called(std::vector{player}); }
  /// `Ann, Cy, 2 other players and you`
  std::string called(const std::vector<PlayerId>& players) const;

 private:
  PlayerId viewer_;
  std::map<PlayerId, std::string> names_;
};

/// `join a party with a code`: what follows "You tried to".
std::string plain_attempt(const Command& command, const Acquaintances& people);

/// `the party was full`: what follows "but" or "because".
std::string plain_reason(Reason reason);
/// The same, where it depends on what was tried.
std::string plain_reason(Reason reason, const Command& command);

/// `2 minutes`, `1 hour and 5 minutes`
std::string plain_duration(Duration duration);

}  // namespace partylog
