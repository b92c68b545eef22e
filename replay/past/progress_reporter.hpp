#pragma once

#include <partylog/replay/past.hpp>

#include "log/store/store.hpp"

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

}  // namespace partylog
