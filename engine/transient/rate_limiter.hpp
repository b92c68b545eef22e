#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

#include <boost/unordered/unordered_flat_map.hpp>

#include <partylog/log/time.hpp>

namespace partylog {

/// A token bucket for each key. A cost is the time that the bucket takes to regain it.
class RateLimiter {
 public:
  using Cost = std::chrono::nanoseconds;

  /// A seeded hash, so that nobody can choose whom they share a bucket with.
  struct Key {
    explicit Key(std::string_view text, std::size_t kind = 0);

    std::uint64_t hash;
  };

  /// The cost of `amount` out of an allowance of `per_second`.
  static Cost cost_of(std::size_t amount, std::size_t per_second);

  /// A full bucket holds `burst`.
  explicit RateLimiter(Duration burst) : burst_(burst) {}

  /// If the bucket holds `cost`, spends it and returns zero. Otherwise returns how long to wait.
  Duration take(Key key, Cost cost, Time now);

  /// Brings the bucket into the processor's cache.
  void prefetch(Key key) const;

  // For a cost that is known only afterwards.

  /// Zero unless the bucket is overdrawn.
  Duration wait(Key key, Time now) const;
  void spend(Key key, Cost cost, Time now);

 private:
  struct Bucket {
    Time at{};
    /// What it lacked at that time.
    Cost spent{};

    Cost spent_at(Time now) const;
  };

  /// Brought up to `now`. It also forgets the buckets that are full.
  Bucket& bucket_of(Key key, Time now);

  Duration burst_;
  boost::unordered_flat_map<std::uint64_t, Bucket> buckets_;
  Time next_sweep_ = Time::min();
};

}  // namespace partylog
