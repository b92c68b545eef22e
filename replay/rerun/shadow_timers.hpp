#pragma once

#include <map>
#include <set>

#include "projections/state/state.hpp"
#include "replay/rerun/tally.hpp"

namespace partylog {

/// Follows the deadlines that other rules would have set, beside those that were recorded, and
/// tallies what would have ended sooner or later.
class ShadowTimers {
 public:
  /// `tally` must outlive this.
  explicit ShadowTimers(Tally& tally) : tally_(tally) {}

  /// Call with each commit, the state before it, and its outcome under `rules`.
  void observe(const State& state, const Rules& rules, const Commit& commit, const Outcome& anew);

  /// Tallies the evictions that are still unresolved at the end of the log.
  void finish();

 private:
  /// A timer without its time.
  using Subject = Timer;

  /// An eviction that would have come at another time. How it is tallied depends on whether the
  /// player comes back.
  struct Eviction {
    Divergence divergence;
    Deadline would_be;
    bool sooner;
  };

  void fire_sooner(const State& state, const Rules& rules, const Commit& next);
  void note_later(const Commit& commit, const Outcome& anew);
  void settle_return(const Commit& commit);
  void set_deadlines(const State& state, const Rules& rules, const Commit& commit,
                     const Outcome& anew);
  void shadow(const Subject& subject, Deadline recorded, Deadline would_be);
  void hold(const PlayerId& player, Eviction eviction);

  Tally& tally_;
  /// Only the deadlines that differ from the recorded ones.
  std::map<Subject, Deadline> would_be_;
  /// Each timer is due at the earlier of its recorded and its would-be deadline.
  std::set<Timer> watched_;
  std::map<PlayerId, Eviction> evictions_;
};

}  // namespace partylog
