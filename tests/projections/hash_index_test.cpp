#include "projections/containers/hash_index.hpp"

#include <map>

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

}  // namespace partylog::test
