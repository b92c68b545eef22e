#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>

namespace partylog::test {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  std::uint64_t bits() { return random_(); }
  int below(std::integral auto bound) {
    return static_cast<int>(bits() % static_cast<std::uint64_t>(bound));
  }
  bool chance(int percent) { return below(100) < percent; }

  template <class Value>
  Value one_of(std::initializer_list<Value> values) {
    return *std::next(values.begin(), below(values.size()));
  }
  const auto& among(const auto& values) { return *std::next(values.begin(), below(values.size())); }

 private:
  std::mt19937_64 random_;
};

}  // namespace partylog::test
