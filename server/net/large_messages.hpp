#pragma once

#include <atomic>
#include <mutex>

#include <partylog/log/ids.hpp>

#include "engine/transient/rate_limiter.hpp"
#include "log/text/system_time.hpp"
#include "server/limits.hpp"

namespace partylog::server {

/// The allowance for large messages that all the sockets of a player share, on any threads.
class LargeMessages {
 public:
  /// How long the sockets of `reader` have to wait before they send anything.
  Duration wait(const PlayerId& reader) {
    const Time now = steady_time();
    if (now >= overdrawn_until_.load(std::memory_order_relaxed)) return Duration::zero();
    const std::scoped_lock lock{mutex_};
    return allowance_.wait(RateLimiter::Key{reader}, now);
  }

  /// Counts a message, if it is large.
  void count(const PlayerId& reader, std::size_t bytes) {
    if (bytes < limits::counted_message_bytes) return;
    const Time now = steady_time();
    const RateLimiter::Key key{reader};
    const std::scoped_lock lock{mutex_};
    allowance_.spend(key, RateLimiter::cost_of(bytes, limits::pushed_bytes_per_second), now);
    overdrawn_until_ = std::max(overdrawn_until_.load(), now + allowance_.wait(key, now));
  }

 private:
  /// From then on nobody has to wait, so the usual message takes no lock.
  std::atomic<Time> overdrawn_until_{};
  std::mutex mutex_;
  RateLimiter allowance_{limits::pushed_bytes_burst};
};

}  // namespace partylog::server
