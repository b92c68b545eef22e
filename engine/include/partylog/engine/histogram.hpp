#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cstddef>
#include <cstdint>

namespace partylog {

/// Counts durations in buckets, each of which reaches twice as far as the one before.
struct Histogram {
  /// The last has no bound.
  std::array<std::int64_t, 26> counts{};
  std::chrono::microseconds sum{};

  /// The longest duration in that bucket: from 64 µs to about 18 minutes.
  static constexpr std::chrono::microseconds bound(std::size_t bucket) {
    return std::chrono::microseconds{std::int64_t{64} << bucket};
  }

  void add(std::chrono::nanoseconds duration) {
    const auto taken = std::chrono::ceil<std::chrono::microseconds>(duration);
    const auto beyond =
        static_cast<std::uint64_t>((taken - std::chrono::microseconds{1}) / bound(0));
    ++counts.at(
        std::min<std::size_t>(static_cast<std::size_t>(std::bit_width(beyond)), counts.size() - 1));
    sum += taken;
  }

  void add(const Histogram& other) {
    for (std::size_t bucket = 0; bucket < counts.size(); ++bucket)
      counts.at(bucket) += other.counts.at(bucket);
    sum += other.sum;
  }
};

}  // namespace partylog
