#pragma once

#include <cstdint>
#include <optional>
#include <queue>
#include <string_view>
#include <vector>

#include "projections/containers/hash_index.hpp"
#include "projections/containers/packed_values.hpp"
#include "projections/receipts/request_id_use.hpp"
#include "projections/state/state.hpp"

namespace partylog {

/// Every request id that can still be retried, with the result of its first attempt.
///
/// There may be millions, and few are ever looked at again. So an id is kept as 96 bits of hashes
/// and its result is packed. No snapshot holds them: a writer gets them by folding the commits of
/// the last `request_window`.
class Receipts {
 public:
  /// Starts with the receipts that `state` holds itself.
  explicit Receipts(const State& state);

  /// Takes in `commit`, the last one folded into `state`.
  void observe(const Commit& commit, const State& state);

  /// `request` must have an id, and `now` must never decrease.
  RequestIdUse use_by(const Request& request, Time now);

  /// Brings what `use_by` will read into the processor's cache.
  void prefetch(const Request& request) const;

  /// The receipt has no `fingerprint`.
  std::optional<Receipt> find(const PlayerId& actor, std::string_view request_id, Time now) const;

  /// How many are in memory.
  std::size_t size() const;

 private:
  struct Key {
    // Together, a hash of the actor and the request id.
    std::uint32_t hash;
    std::uint32_t more_hash;
    std::uint32_t actor_hash;

    friend bool operator==(const Key&, const Key&) = default;
  };
  struct Item {
    Key key;
    std::uint32_t fingerprint;
    /// Milliseconds after its chunk's `first_until`.
    std::uint32_t until;
    /// In its chunk's `results`.
    std::uint32_t offset;
  };
  /// Items in the order in which they expire. They are freed together.
  struct Chunk {
    Time first_until{};
    Position first_position{};
    std::vector<Item> items{};
    std::size_t expired = 0;
    PackedValues results{};

    Time until_of(const Item& item) const { return first_until + Duration{item.until}; }
  };
  using Expiry = std::pair<Time, std::size_t>;

  /// An item's place is its chunk's index times this, plus its own index.
  static constexpr std::size_t chunk_items = 1024;

  static Key key_of(const PlayerId& actor, std::string_view request_id);

  const std::uint32_t* place_of(Key key, Time now) const;
  const Chunk& chunk_at(std::uint32_t place) const { return chunks_[place / chunk_items]; }
  const Item& item_at(std::uint32_t place) const {
    return chunk_at(place).items[place % chunk_items];
  }
  bool is_at_limit(const PlayerId& actor) const;

  /// Uses only the `until`, `position`, `at` and `made` of `receipt`.
  void add(Key key, std::uint32_t fingerprint, const Receipt& receipt, const Party* party);
  std::size_t chunk_for(const Receipt& receipt);
  /// Frees up to `most` of the items that have expired by `now`.
  void sweep(Time now, std::size_t most);

  std::vector<Chunk> chunks_;
  std::vector<std::size_t> vacant_chunks_;
  std::optional<std::size_t> last_chunk_;
  /// When each chunk's next item expires.
  std::priority_queue<Expiry, std::vector<Expiry>, std::greater<>> expiries_;
  HashIndex<256> places_;
  /// How many items each actor has, by the actor's hash.
  HashIndex<64> counts_;
};

}  // namespace partylog
