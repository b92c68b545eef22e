#pragma once

#include <partylog/log/time.hpp>

namespace partylog {

inline Time system_time() { return std::chrono::floor<Duration>(std::chrono::system_clock::now()); }

}  // namespace partylog
