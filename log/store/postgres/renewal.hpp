#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "log/store/postgres/connection.hpp"

namespace partylog::postgres {

/// Returns early if the thread is asked to stop.
inline void sleep_for(Duration duration, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock{mutex};
  std::condition_variable_any{}.wait_for(lock, stop, duration, [] { return false; });
}

/// Starts a thread that calls `renew` three times a period until it returns false. A call that
/// throws is retried sooner.
inline std::jthread keep_renewing(Duration period, std::function<bool()> renew) {
  return std::jthread{[period, renew = std::move(renew)](const std::stop_token& stop) {
    using Steady = std::chrono::steady_clock;
    for (Duration wait = period / 3; sleep_for(wait, stop), !stop.stop_requested();) {
      try {
        // Count from when the renewal is sent, as the lease does, so the next follows a slow one
        // sooner.
        const Steady::time_point due = Steady::now() + period / 3;
        if (!renew()) return;
        wait = std::chrono::floor<Duration>(due - Steady::now());
      } catch (const StoreError&) {
        wait = period / 20;
      }
    }
  }};
}

}  // namespace partylog::postgres
