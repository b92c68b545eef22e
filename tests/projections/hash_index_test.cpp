#include "projections/containers/hash_index.hpp"

#include <map>
#include <ranges>

#include "tests/support/catch.hpp"
#include "tests/support/dice.hpp"

namespace partylog::test {

TEST_CASE("a hash index finds what was inserted and not erased, however hashes collide") {
  const std::uint32_t hashes = GENERATE(3U, 200U, UINT32_MAX);
  Dice dice{hashes};
  HashIndex<2> index;
  std::map<std::uint32_t, std::uint32_t> hash_of_value;
  int wrong = 0;
  for (int step = 0; step < 20'000; ++step) {
    const auto value = static_cast<std::uint32_t>(dice.bits() % 300);
    const auto [entry, is_new] = hash_of_value.emplace(value, dice.bits() % hashes);
    const std::uint32_t hash = entry->second;
    const auto is_value = [&](std::uint32_t found) { return found == value; };
    wrong += (index.find(hash, is_value) == nullptr) == is_new ? 0 : 1;
    if (is_new) {
      index.insert(hash, value);
    } else if (dice.chance(50)) {
      index.erase(hash, value);
      hash_of_value.erase(entry);
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("a hash index drops what is no longer live, and keeps the rest") {
  constexpr std::uint32_t window = 100;
  constexpr std::uint32_t count = 10'000;
  HashIndex<2> index;
  const auto hash_of = [](std::uint64_t value) { return value * 0x9e37'79b9'7f4a'7c15 >> 31U; };
  for (std::uint32_t value = 0; value < count; ++value)
    index.insert(hash_of(value), value, [&](std::uint32_t old) { return value - old < window; });
  const auto is_kept = [&](std::uint32_t value) {
    return index.find(hash_of(value), any_value) != nullptr;
  };
  CHECK(std::ranges::all_of(std::views::iota(count - window, count), is_kept));
  CHECK(std::ranges::none_of(std::views::iota(0U, count - 2 * window), is_kept));
}

}  // namespace partylog::test
