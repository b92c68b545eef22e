#include "engine/pipeline/log_clock.hpp"

#include <fmt/format.h>

#include <partylog/log/errors.hpp>

namespace partylog {
namespace {

constexpr std::chrono::days leap_worth_a_warning{365};
constexpr std::chrono::minutes lead_worth_a_warning{1};

bool leaps(const State& state, Time now, Duration most) {
  return state.position != Position{} && now - state.time > most;
}

std::string describe_leap(const State& state, Time now, Duration most) {
  return fmt::format("the clock says {}, which is more than {} after the log's last commit at {}",
                     to_string(now), to_string(most), to_string(state.time));
}

}  // namespace

LogClock::LogClock(Time now, const State& state, Duration max_leap, const CallbackGuard& guard)
    : state_(state), guard_(guard), start_(std::max(now, state.time)) {
  if (leaps(state, now, max_leap)) {
    throw StoreError(describe_leap(state, now, max_leap) +
                     "; nothing was written, so set the clock or allow a longer leap");
  }
  if (const auto warning = warning_if_ahead(state.time, now)) guard.report("the " + *warning);
}

Time LogClock::operator()() {
  if (!std::exchange(has_been_read_, true) && leaps(state_, start_, leap_worth_a_warning)) {
    guard_.report(describe_leap(state_, start_, leap_worth_a_warning) +
                  "; the log's time now moves there, and only 'partylog retime' brings it back");
  }
  return start_ + std::chrono::floor<Duration>(std::chrono::steady_clock::now() - started_);
}

std::optional<std::string> warning_if_ahead(Time log_time, Time now) {
  if (log_time <= now + lead_worth_a_warning) return std::nullopt;
  return fmt::format(
      "log's time, {}, is ahead of the clock, {}. New commits carry on from the log's time; if the "
      "clock is right, 'partylog retime' makes a copy that agrees with it",
      to_string(log_time), to_string(now));
}

}  // namespace partylog
