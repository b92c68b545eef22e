#pragma once

#include <chrono>

namespace partylog {

/// How long a piece of work may keep the host's thread. The work always takes at least one step.
class Budget {
 public:
  static Budget unlimited() { return Budget{Clock::time_point::max()}; }
  static Budget one_step() { return Budget{Clock::time_point::min()}; }
  /// A day or more is no limit.
  static Budget of(std::chrono::microseconds time) {
    return time < std::chrono::days{1} ? Budget{Clock::now() + time} : unlimited();
  }

  bool is_spent() const { return end_ != Clock::time_point::max() && Clock::now() >= end_; }

 private:
  using Clock = std::chrono::steady_clock;

  explicit Budget(Clock::time_point end) : end_(end) {}

  Clock::time_point end_;
};

}  // namespace partylog
