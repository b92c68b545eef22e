#pragma once

#include <array>

#include <partylog/log/time.hpp>

namespace partylog {

/// The shortest round interval that fits into `span` fewer than `most` times.
constexpr Duration round_interval(Duration span, std::int64_t most) {
  using namespace std::chrono_literals;
  for (const Duration interval : std::array<Duration, 15>{1s, 2s, 5s, 10s, 30s, 1min, 2min, 5min,
                                                          10min, 30min, 1h, 2h, 6h, 12h, 24h}) {
    if (span / interval < most) return interval;
  }
  return std::chrono::floor<std::chrono::days>(span / most) + 24h;
}

/// The start of the interval that `time` is in.
constexpr Time floor_to(Time time, Duration interval) {
  return time - (time.time_since_epoch() % interval + interval) % interval;
}

}  // namespace partylog
