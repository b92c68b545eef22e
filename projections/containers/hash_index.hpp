#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "log/platform/cache_hints.hpp"

namespace partylog {

/// For `HashIndex::find`.
inline constexpr auto any_value = [](std::uint32_t /*value*/) { return true; };

/// A multimap from hashes to 32-bit values, with linear probing.
///
/// Unlike a library's hash table, it can prefetch a look-up, which then costs no cache miss. It is
/// in `Shards` parts, since rehashing all of a large one at once would stall a game frame. It tells
/// `Shards` times 2^32 hashes apart. A part grows once it is `Fullest` percent full.
template <std::size_t Shards, std::size_t Fullest = 75>
class HashIndex {
 public:
  void prefetch(std::uint64_t hash) const {
    const Shard& shard = shard_of(hash);
    if (shard.used > 0)
      prefetch_memory(&shard.slots[shard.home_of(within(hash))], Fullest > 75 ? 16 : 3);
  }

  /// A value under `hash` that `fits`; null if there is none. It is valid until the next change.
  const std::uint32_t* find(std::uint64_t hash, const auto& fits) const {
    const Slot* slot = shard_of(hash).find(within(hash), fits);
    return slot != nullptr ? &slot->value : nullptr;
  }
  std::uint32_t* find(std::uint64_t hash, const auto& fits) {
    return const_cast<std::uint32_t*>(std::as_const(*this).find(hash, fits));
  }

  /// `value` must not be the largest there is. Before it grows, it drops the values that are not
  /// `live`, which saves erasing them one by one.
  template <class Live = decltype(any_value)>
  void insert(std::uint64_t hash, std::uint32_t value, const Live& live = {}) {
    Shard& shard = shard_of(hash);
    if (100 * ++shard.used > Fullest * shard.slots.size()) shard.rebuild(live);
    shard.put({within(hash), value});
  }

  /// The pair must be in the index.
  void erase(std::uint64_t hash, std::uint32_t value) {
    Shard& shard = shard_of(hash);
    std::vector<Slot>& slots = shard.slots;
    auto hole = static_cast<std::size_t>(shard.find(within(hash), [&](std::uint32_t found) {
      return found == value;
    }) - slots.data());
    // Move back each later slot whose probe would otherwise stop at the hole.
    for (std::size_t at = shard.after(hole); slots[at].value != vacant; at = shard.after(at)) {
      if (shard.steps(shard.home_of(slots[at].hash), at) >= shard.steps(hole, at))
        slots[std::exchange(hole, at)] = slots[at];
    }
    slots[hole] = {};
    --shard.used;
  }

 private:
  static constexpr std::uint32_t vacant = UINT32_MAX;

  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t value = vacant;
  };

  struct Shard {
    std::vector<Slot> slots;
    std::size_t used = 0;

    /// Fibonacci hashing, which also spreads consecutive numbers.
    std::size_t home_of(std::uint32_t hash) const {
      const auto mixed = static_cast<std::uint32_t>(hash * 0x9e37'79b9U);
      return std::uint64_t{mixed} * slots.size() >> 32U;
    }
    std::size_t after(std::size_t at) const { return at + 1 == slots.size() ? 0 : at + 1; }
    std::size_t steps(std::size_t from, std::size_t to) const {
      return to >= from ? to - from : to + slots.size() - from;
    }

    const Slot* find(std::uint32_t hash, const auto& fits) const {
      if (used == 0) return nullptr;
      for (std::size_t at = home_of(hash); slots[at].value != vacant; at = after(at)) {
        if (slots[at].hash == hash && fits(slots[at].value)) return &slots[at];
      }
      return nullptr;
    }

    [[gnu::noinline]] void rebuild(const auto& live) {
      // Without a branch on whether each slot is vacant, which is a toss-up.
      std::vector<Slot> old = std::exchange(slots, {});
      std::size_t count = 0;
      for (const Slot slot : old) {
        old[count] = slot;
        count += slot.value != vacant ? 1 : 0;
      }
      old.resize(count);
      std::erase_if(old, [&](Slot slot) { return !live(slot.value); });
      used = old.size() + 1;
      slots.resize(100 * used / (Fullest - 25) + 2);
      for (const Slot slot : old) put(slot);
    }

    void put(Slot slot) {
      std::size_t at = home_of(slot.hash);
      while (slots[at].value != vacant) at = after(at);
      slots[at] = slot;
    }
  };

  static std::uint32_t within(std::uint64_t hash) {
    return static_cast<std::uint32_t>(hash / Shards);
  }
  const Shard& shard_of(std::uint64_t hash) const { return shards_[hash % Shards]; }
  Shard& shard_of(std::uint64_t hash) { return shards_[hash % Shards]; }

  std::array<Shard, Shards> shards_;
};

}  // namespace partylog
