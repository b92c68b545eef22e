#pragma once

#include <map>
#include <optional>
#include <vector>

#include "projections/snapshot/rebuild.hpp"
#include "replay/past/commit_cache.hpp"
#include "replay/past/slice.hpp"

namespace partylog {

/// Thrown where slices cannot do the job as cheaply as a fold of the whole state.
struct NeedsWholeState : std::exception {};

/// The slices of one log, at any position. Each starts from its records in the nearest snapshot,
/// and follows the index from there. Its calls throw as `CommitReader` and `SnapshotPages` do.
class Slices {
 public:
  /// On a small log, the cheaper way does not matter.
  static constexpr std::int64_t usual_credit = 100'000;

  /// `commits` must outlive it. It throws `NeedsWholeState` once it has cost `credit` more than a
  /// whole state would have, in commits decoded.
  explicit Slices(CommitCache& commits, std::int64_t credit = usual_credit);

  /// Moves to just after `position`, which must be in the log. Returns a state with only the
  /// rules and the pending erasures.
  std::shared_ptr<State> go_to(Position position);

  /// Valid until the next call.
  const State& of(const Mention& subject) { return of(subject, position_); }
  /// Players and parties, among which are those that an invite, a code or an entry belongs to.
  std::vector<Mention> owners_of(const Mention& id);
  /// A slice does not know these.
  LastIds last_ids();

 private:
  /// A snapshot or the base; or nothing, at the start of a log.
  struct Origin {
    SnapshotHeader header{};
    std::optional<SnapshotPages> pages{};
    /// The rules and the pending erasures.
    std::vector<Record> shared{};
  };
  struct Followed {
    StateSlice slice;
    Position passed;
  };

  static Origin origin_from(SnapshotPages pages);
  Origin& origin_for(Position position);
  const State& of(const Mention& subject, Position position);
  StateSlice start(const Mention& subject);
  void spend(std::int64_t work);

  CommitCache& commits_;
  Log& log_ = commits_.log();
  Position base_ = commits_.base();
  std::optional<Origin> beginning_;
  std::vector<SnapshotFile> snapshots_;
  /// The last that was tried, and what came of it.
  const SnapshotFile* tried_ = nullptr;
  std::optional<Origin> snapshot_;
  Origin* origin_ = nullptr;

  Position position_{};
  std::map<Mention, Followed> slices_;
  /// What is left to spend, in commits decoded, before the cache's work is taken off.
  std::int64_t credit_;
};

/// Calls `use`. False if that needs the whole state instead, which does without a bad snapshot and
/// stops exactly where the log is damaged.
bool try_slices(const std::function<void()>& use);

}  // namespace partylog
