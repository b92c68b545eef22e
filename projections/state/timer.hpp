#pragma once

#include <compare>
#include <cstdint>

#include <partylog/log/commands.hpp>

namespace partylog {

/// Sorts in firing order.
struct Timer {
  Time due{};
  TimerKind kind{};
  // Either `id` or `player` identifies what the timer is for.
  std::int64_t id = 0;
  PlayerId player{};

  static Timer of(const Timeout& timeout, Time due) {
    return {due, timeout.timer, timeout.id.value_or(0), timeout.player.value_or(PlayerId{})};
  }

  Timeout command() const {
    return player.empty() ? Timeout{.timer = kind, .id = id}
                          : Timeout{.timer = kind, .player = player};
  }

  friend std::strong_ordering operator<=>(const Timer&, const Timer&) = default;
};

}  // namespace partylog
