#include "engine/transient/rate_limiter.hpp"

#include <algorithm>

#include <absl/hash/hash.h>

#include "log/platform/cache_hints.hpp"

namespace partylog {

using namespace std::chrono_literals;

RateLimiter::Key::Key(std::string_view text, std::size_t kind) : hash(absl::HashOf(text, kind)) {}

RateLimiter::Cost RateLimiter::cost_of(std::size_t amount, std::size_t per_second) {
  return Cost{1s} * static_cast<Cost::rep>(amount) / static_cast<Cost::rep>(per_second);
}

Duration RateLimiter::take(Key key, Cost cost, Time now) {
  Cost& spent = bucket_of(key, now).spent;
  if (spent + cost > burst_) return std::chrono::ceil<Duration>(spent + cost - burst_);
  spent += cost;
  return Duration::zero();
}

void RateLimiter::prefetch(Key key) const {
  if (const auto found = buckets_.find(key.hash); found != buckets_.end()) prefetch_memory(&*found);
}

Duration RateLimiter::wait(Key key, Time now) const {
  const auto found = buckets_.find(key.hash);
  if (found == buckets_.end()) return Duration::zero();
  return std::max(std::chrono::ceil<Duration>(found->second.spent_at(now)), burst_) - burst_;
}

void RateLimiter::spend(Key key, Cost cost, Time now) { bucket_of(key, now).spent += cost; }

RateLimiter::Cost RateLimiter::Bucket::spent_at(Time now) const {
  // Compared in milliseconds, since a long time would overflow a `Cost`.
  const Duration passed = std::max(now - at, Duration::zero());
  return passed >= std::chrono::ceil<Duration>(spent) ? Cost::zero() : spent - passed;
}

RateLimiter::Bucket& RateLimiter::bucket_of(Key key, Time now) {
  if (now >= next_sweep_) {
    erase_if(buckets_,
             [&](const auto& entry) { return entry.second.spent_at(now) == Cost::zero(); });
    next_sweep_ = now + 1s;
  }
  Bucket& bucket = buckets_[key.hash];
  bucket = {now, bucket.spent_at(now)};
  return bucket;
}

}  // namespace partylog
