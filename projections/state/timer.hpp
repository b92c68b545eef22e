#pragma once

#include <compare>
#include <cstdint>

#include <partylog/log/commands.hpp>

namespace partylog {

/// Sorts in firing order.
struct Timer {
  Time due{};
  TimerKind kind{};
  // `id`, `player` or both identify what the timer is for.
  std::int64_t id = 0;
  PlayerId player{};

  static Timer of(const Timeout& timeout, Time due) {
    return {due, timeout.timer, timeout.id.value_or(0), timeout.player.value_or(PlayerId{})};
  }

  Timeout command() const {
    Timeout timeout{.timer = kind};
    if (id != 0) timeout.id = id;
    if (!player.empty()) timeout.player = player;
    return timeout;
  }

  friend std::strong_ordering operator<=>(const Timer&, const Timer&) = default;
};

}  // namespace partylog
