#pragma once

#include <cstdint>
#include <functional>

#include <partylog/replay/past.hpp>

#include "log/store/store.hpp"
#include "projections/snapshot/rebuild.hpp"
#include "replay/past/cut_short.hpp"
#include "replay/past/past_states.hpp"

namespace partylog {

/// Calls a `Progress` callback once every `stride` positions.
class ProgressReporter {
 public:
  static constexpr std::int64_t stride = 8192;

  ProgressReporter(Log& log, Progress progress)
      : progress_(std::move(progress)), end_(progress_ ? extent_of(log).last : Position{}) {}

  void reached(Position position) const {
    if (progress_ && number(position) % stride == 0) progress_(position, std::max(position, end_));
  }

 private:
  Progress progress_;
  Position end_;
};

Bound bound_of(const Moment& moment);

/// Throws `InputError` unless `state`, which was folded towards `moment`, is the state then.
void check_covers(Log& log, const State& state, const Moment& moment);

/// For an answer whose window is cut to `extent_of`. Throws `DamageError` if that stops at damage
/// before `until`, which the index may have let the answer pass over.
void check_extent_reaches(Log& log, std::optional<Time> until);

/// The state at `bound`, from the nearest snapshot. Throws `DamageError`.
Projection folded_to(Log& log, const Bound& bound = {});

enum class Start : std::uint8_t {
  beginning,
  nearest_snapshot,
  /// As `nearest_snapshot`, but an unreadable snapshot throws `StoreError` instead of being
  /// skipped.
  latest_snapshot,
};

Projection starting_point(Log& log, Start start, const Bound& bound);

/// As `state_at`, but it may have no more than the records of `subjects`.
SoundPart<View> excerpt_at(Log& log, const Moment& moment, const Subjects& subjects);

/// As `state_at`. `before_each` sees every commit that is read, with the state before it.
SoundPart<View> rebuild(Log& log, const Moment& moment, Start start, const Progress& progress,
                        const std::function<void(const State&, const Commit&)>& before_each = {});

}  // namespace partylog
