#pragma once

#include <chrono>
#include <string>

#include <boost/unordered/unordered_flat_map.hpp>

#include <partylog/log/commit.hpp>

namespace partylog {

/// Lets each player send each kind of command `rate` times a second, in bursts of as many.
class RateLimiter {
 public:
  /// If the request is allowed, counts it and returns zero. Otherwise returns how long to wait.
  Duration take(const Request& request, int rate, Time now);

 private:
  using Instant = std::chrono::sys_time<std::chrono::microseconds>;
  /// When each bucket is full again, which is never more than a second away.
  using Buckets = boost::unordered_flat_map<std::string, Instant>;

  Buckets this_second_;
  Buckets last_second_;
  Time second_ends_ = Time::min();
};

}  // namespace partylog
