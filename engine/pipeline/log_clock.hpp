#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "engine/pipeline/callback_guard.hpp"
#include "projections/state/state.hpp"

namespace partylog {

/// A writer's clock, unless the host gives its own. It starts at the later of the present and the
/// log's time, and then runs steadily, whatever the system's clock does.
class LogClock {
 public:
  /// Warns through `guard` if the log is ahead of `now`. Throws `StoreError` if it is more than
  /// `max_leap` behind. The references must outlive the clock.
  LogClock(Time now, const State& state, Duration max_leap, const CallbackGuard& guard);

  /// The first call warns if its result would move the log's time by more than a year. The
  /// constructor does not check this, because a script that gives its own times never reads the
  /// clock.
  Time operator()();

 private:
  const State& state_;
  const CallbackGuard& guard_;
  Time start_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  bool has_been_read_ = false;
};

/// A warning for the operator if `log_time` is well ahead of `now`. The caller adds its first word,
/// "the".
std::optional<std::string> warning_if_ahead(Time log_time, Time now);

}  // namespace partylog
