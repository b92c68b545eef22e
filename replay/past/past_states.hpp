#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "replay/past/excerpt.hpp"

namespace partylog {

/// The states of a log's past, as far as they concern some subjects. It rebuilds only those, unless
/// so many are asked for that folding the whole state is cheaper. It reads nothing until it is
/// asked, and is quickest going forwards. Its calls throw as `CommitReader` does.
class PastStates {
 public:
  /// It stays as it is until a call for another position.
  using Excerpt = std::shared_ptr<const State>;

  /// `commits` must outlive it.
  explicit PastStates(CommitCache& commits) : commits_(commits) {}

  /// `position` must be in the log, or its base.
  Excerpt after(Position position, const Subjects& subjects = {});
  /// With all that `commit` names.
  Excerpt before(const Commit& commit, Subjects others = {});

  /// `commit.party`, also for a commit in format 1, which does not record it.
  std::optional<PartyId> party_of_refusal(const Commit& commit);

  CommitCache& commits() { return commits_; }

 private:
  Excerpt whole(Position position);
  void skip_by_snapshot(Position position);

  CommitCache& commits_;
  Log& log_ = commits_.log();
  std::optional<Slices> slices_;
  bool can_slice_ = true;

  std::optional<std::vector<SnapshotFile>> snapshots_;
  std::optional<Projection> projection_;
  /// If there is one, it stands at the head of `projection_`.
  std::optional<CommitReader> reader_;
};

/// Of the last commit up to `time`; or of the base of a pruned log, if that is later. Throws as
/// `CommitReader` does.
Position position_at(Log& log, Time time);

}  // namespace partylog
