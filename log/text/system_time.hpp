#pragma once

#include <partylog/log/time.hpp>

namespace partylog {

inline Time system_time() { return std::chrono::floor<Duration>(std::chrono::system_clock::now()); }

/// For measuring spans. It says nothing of the date.
inline Time steady_time() {
  return Time{std::chrono::floor<Duration>(std::chrono::steady_clock::now().time_since_epoch())};
}

}  // namespace partylog
