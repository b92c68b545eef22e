#pragma once

#include <algorithm>
#include <vector>

#include <partylog/log/time.hpp>

namespace partylog {

/// How long some entries waited for their matches.
struct Waits {
  std::vector<Duration> all{};

  /// The shortest wait that `percent` of them do not exceed; zero if there are none.
  Duration percentile(std::ptrdiff_t percent) {
    if (all.empty()) return {};
    const auto nth = all.begin() + (std::ssize(all) * percent - 1) / 100;
    std::ranges::nth_element(all, nth);
    return *nth;
  }
};

}  // namespace partylog
