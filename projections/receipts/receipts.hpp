#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <queue>
#include <string_view>
#include <vector>

#include <boost/endian/arithmetic.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "log/codec/columns.hpp"
#include "projections/containers/hash_index.hpp"
#include "projections/receipts/past_parties.hpp"
#include "projections/receipts/request_id_use.hpp"
#include "projections/state/state.hpp"

namespace partylog {

/// What a retry is told of its first attempt.
struct FirstAttempt {
  Position position{};
  Time at{};
  Made made{};
  /// The actor's party afterwards.
  std::optional<PastParties::Place> party{};
};

/// Every request id that can still be retried.
///
/// There may be millions, and few are ever looked at again. So an id is kept as hashes, and its
/// first attempt as what differs from the one before. No snapshot holds them: a writer gets them by
/// folding the commits of the last `request_window`.
class Receipts {
 public:
  /// An actor and a request id, hashed.
  struct Key {
    Key(const PlayerId& actor, std::string_view request_id);
    explicit Key(const Request& request) : Key(request.actor, request.request_id) {}

    /// The index holds its low 40 bits, and an item the rest.
    std::uint64_t hash;
    std::uint32_t actor;

    std::uint32_t high_bits() const { return static_cast<std::uint32_t>(hash >> 40U); }
  };

  /// Starts with the receipts that `state` holds itself.
  explicit Receipts(std::shared_ptr<State> state);

  /// Takes in each commit, as soon as it is folded into the state. A caller that has its request's
  /// `key` saves hashing that.
  void observe(const Commit& commit, const Key* key = nullptr);

  /// `key` is that of `request`, which must have an id. `now` must never decrease.
  RequestIdUse use_by(const Request& request, const Key& key, Time now);

  /// Brings what `use_by` and `observe` will read into the processor's cache.
  void prefetch(const Key& key) const;
  void prefetch(const PartyRecord& party) const { parties_.prefetch(party); }

  std::optional<FirstAttempt> find(const PlayerId& actor, std::string_view request_id,
                                   Time now) const;

  /// Null if the actor was in none. `attempt` must just have been found.
  std::shared_ptr<const Party> party_of(const FirstAttempt& attempt) const {
    return attempt.party ? parties_.recall(*attempt.party) : nullptr;
  }

  /// How many are in memory.
  std::size_t size() const;

 private:
  using ShortHash = boost::endian::little_uint24_t;

  struct Item {
    boost::endian::little_uint32_t actor;
    ShortHash high_bits;
    ShortHash fingerprint;

    /// No two items of a chunk fit the same key.
    bool fits(const Key& key) const { return actor == key.actor && high_bits == key.high_bits(); }
  };
  /// Items of one `request_window`, in the order in which they expire. They are freed together.
  struct Chunk {
    Duration window{};
    std::vector<Item> items{};
    ColumnWriter attempts{};
    /// How many of the items no longer count against their actors.
    std::size_t expired = 0;
  };
  struct Found {
    std::uint32_t fingerprint;
    FirstAttempt attempt;
  };
  using Expiry = std::pair<Time, std::uint32_t>;

  std::optional<Found> find(const Key& key, Time now) const;
  bool is_at_limit(const PlayerId& actor) const;
  void add(const Key& key, std::uint32_t fingerprint, const FirstAttempt& attempt, Time until);
  Chunk& chunk_for(const Key& key, Time at, Time until);
  /// Whether the last chunk has an item that could be taken for that of `key`.
  bool has_lookalike(const Chunk& last, const Key& key) const;
  /// Frees what has expired by `now` in up to `most` chunks.
  void sweep(Time now, std::size_t most);

  const State& state_;
  PastParties parties_;
  /// By their numbers, which count up.
  boost::unordered_flat_map<std::uint32_t, Chunk> chunks_;
  std::uint32_t last_chunk_ = 0;
  /// What the next attempt of that chunk is stored against.
  FirstAttempt last_attempt_;
  /// A Bloom filter of that chunk's `high_bits`.
  std::bitset<16384> last_bits_;
  /// When each chunk's next item expires.
  std::priority_queue<Expiry, std::vector<Expiry>, std::greater<>> expiries_;
  /// The chunk of each key. It may have been freed.
  HashIndex<256, 85> places_;
  /// How many items each actor has, by the actor's hash.
  HashIndex<64> counts_;
};

}  // namespace partylog
