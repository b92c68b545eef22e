#pragma once

#include <optional>
#include <vector>

#include "projections/snapshot/rebuild.hpp"

namespace partylog {

/// Moves one state forwards through a log, by way of a snapshot where that is shorter. It reads
/// nothing until it is asked, and what it is asked for must never go back. Each state is valid
/// until the next call.
class PastStates {
 public:
  /// `log` must outlive it.
  explicit PastStates(Log& log) : log_(log) {}

  /// Just before the commit at `position`.
  const State& before(Position position);
  /// After the last commit up to `time`; or the base of a pruned log, if that is later.
  const State& at(Time time);

  /// `commit.party`, also for a commit in format 1, which does not record it.
  std::optional<PartyId> party_of_refusal(const Commit& commit);

 private:
  void skip_by_snapshot(const Bound& bound);

  Log& log_;
  std::optional<std::vector<SnapshotFile>> snapshots_;
  std::optional<Projection> projection_;
  /// If there is one, it stands at the head of `projection_`.
  std::optional<CommitReader> reader_;
};

}  // namespace partylog
