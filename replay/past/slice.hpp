#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "projections/snapshot/snapshot.hpp"

namespace partylog {

/// The part of a state that belongs to one subject, folded from that subject's own events by the
/// one `evolve`. Each slice has the rules, and besides:
///
/// - A player's has their record, invites, ticket, profile, suspension, wrong codes and cooldowns,
/// and their entry if
///   they queue alone. Each party that they have to do with is a stand-in, with only its id and
///   their place in it.
/// - A party's has its record, invites, code and entry. It has no names, and it takes a member
///   for offline unless its own events show that they are online.
/// - A match's has its record.
/// - A source's has its wrong codes.
///
/// Its other records are not to be believed. Its calls throw `DamageError`, and it is then of no
/// further use.
class StateSlice {
 public:
  /// Gives a player's record in the state that is about to change.
  using Players = std::function<const Player&(const PlayerId&)>;

  /// `records` are those of a snapshot that have the subject or `HostChange`.
  StateSlice(Mention subject, const SnapshotHeader& header, std::vector<Record> records);

  /// A commit that has none of these, or no events, changes nothing in it.
  std::array<Mention, 3> watched() const { return {subject_, HostChange{}, ErasureStep{}}; }
  void fold(const Commit& commit, const Players& players);

  const State& state() const { return *state_; }

 private:
  Mention subject_;
  std::shared_ptr<State> state_;
};

/// As `evolve`, for a part of a state: the commit need not be the next, nor make the next ids.
void evolve_past_gap(State& state, const Commit& commit);

}  // namespace partylog
