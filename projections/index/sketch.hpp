#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace partylog {

/// Estimates how many different values it was given, with a standard error of about 3%. It is a
/// HyperLogLog, so sketches of parts merge into exactly the sketch of the whole.
struct Sketch {
  static constexpr int index_bits = 10;

  std::array<std::uint8_t, std::size_t{1} << index_bits> ranks{};

  void add(std::uint32_t hash) {
    std::uint8_t& rank = ranks[hash % ranks.size()];
    rank = std::max(rank, static_cast<std::uint8_t>(std::countr_zero(hash >> index_bits) + 1));
  }

  void merge(const Sketch& other) {
    std::ranges::transform(ranks, other.ranks, ranks.begin(), std::ranges::max);
  }

  std::int64_t estimate() const {
    const auto size = static_cast<double>(ranks.size());
    double sum = 0;
    for (const std::uint8_t rank : ranks) sum += std::ldexp(1.0, -rank);
    const double raw = 0.7213 / (1 + 1.079 / size) * size * size / sum;
    // While many ranks are zero, counting those is more exact.
    const auto zeros = static_cast<double>(std::ranges::count(ranks, 0));
    return std::llround(raw <= 3 * size && zeros > 0 ? size * std::log(size / zeros) : raw);
  }
};

}  // namespace partylog
