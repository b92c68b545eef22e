#include "engine/pipeline/log_clock.hpp"

#include <fmt/format.h>

#include <partylog/log/errors.hpp>

namespace partylog {

std::function<Time()> clock_for(const Log& log, const State& state, const Options& options,
                                const CallbackGuard& guard) {
  const Time now = options.clock ? options.clock() : log.now();
  if (state.position != Position{}) check_leap(state.time, now, options.max_clock_leap);
  if (options.clock) return options.clock;
  if (const auto warning = warning_if_ahead(state.time, now)) guard.report("the " + *warning);
  using Steady = std::chrono::steady_clock;
  return [start = std::max(now, state.time), started = Steady::now()] {
    return start + std::chrono::floor<Duration>(Steady::now() - started);
  };
}

void check_leap(Time last, Time now, Duration most) {
  if (now <= last || now - last <= most) return;
  throw ClockLeap(fmt::format(
      "the clock says {}, which is more than {} after the log's last commit at {}; nothing was "
      "written at that time. Set the clock, or if it is right, accept the leap by running once "
      "with "
      "--max-clock-leap never (max_clock_leap in an engine's options)",
      to_string(now), to_string(most), to_string(last)));
}

std::optional<std::string> warning_if_ahead(Time log_time, Time now) {
  constexpr std::chrono::minutes lead_worth_a_warning{1};
  if (log_time <= now + lead_worth_a_warning) return std::nullopt;
  return fmt::format(
      "log's time, {}, is ahead of the clock, {}. New commits carry on from the log's time, and "
      "retention may keep them longer; if the clock is right, 'partylog retime' makes a copy that "
      "agrees with it",
      to_string(log_time), to_string(now));
}

}  // namespace partylog
