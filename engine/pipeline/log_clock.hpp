#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include <partylog/engine/options.hpp>

#include "engine/pipeline/callback_guard.hpp"
#include "log/store/store.hpp"
#include "projections/state/state.hpp"

namespace partylog {

class ClockLeap : public StoreError {
 public:
  using StoreError::StoreError;
};

/// The clock for a new writer of `log`, whose end `state` is at: the host's own, if it gives one.
/// Otherwise it starts at the later of the present and the log's time, and then runs steadily,
/// whatever the system's clock does. Throws as `check_leap` does.
std::function<Time()> clock_for(const Log& log, const State& state, const Options& options,
                                const CallbackGuard& guard);

/// Throws `ClockLeap` if `now` is more than `most` after the log's last commit, at `last`.
void check_leap(Time last, Time now, Duration most);

/// A warning for the operator if `log_time` is well ahead of `now`. The caller adds its first word,
/// "the".
std::optional<std::string> warning_if_ahead(Time log_time, Time now);

}  // namespace partylog
