#include "engine/soft/rate_limiter.hpp"

#include <utility>

namespace partylog {

using namespace std::chrono_literals;

Duration RateLimiter::take(const Request& request, int rate, Time now) {
  if (now >= second_ends_) {
    last_second_ = std::exchange(this_second_, {});
    second_ends_ = now + 1s;
  }
  const std::string key = request.actor.str() + static_cast<char>(request.command.index());
  const auto earlier = last_second_.find(key);
  Instant& full_at =
      this_second_.try_emplace(key, earlier != last_second_.end() ? earlier->second : now)
          .first->second;

  const Instant next = std::max<Instant>(full_at, now) + std::chrono::microseconds{1s} / rate;
  if (next > now + 1s) return std::chrono::ceil<Duration>(next - (now + 1s));
  full_at = next;
  return Duration::zero();
}

}  // namespace partylog
