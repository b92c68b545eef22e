#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <partylog/log/ids.hpp>

namespace partylog {

/// Stores records by their `id`. A record keeps its address until it is erased. A later record may
/// then reuse that address.
template <class Record>
class Table {
  using Id = decltype(Record::id);
  using Key = std::conditional_t<Counter<Id>, Id, std::string_view>;

  struct HashedKey {
    const Table& table;
    Key key;
    std::uint32_t hash = static_cast<std::uint32_t>(boost::hash<Key>{}(key));
  };
  struct Hashed {
    std::uint32_t hash;
  };
  /// A slot stores its record's hash, so that growing a shard reads no record.
  struct Slot {
    std::uint32_t place;
    std::uint32_t hash;
  };
  struct Hasher {
    using is_transparent = void;
    std::size_t operator()(const auto& item) const { return item.hash; }
  };
  struct SameRecord {
    using is_transparent = void;
    bool operator()(const HashedKey& hashed, Slot slot) const {
      return hashed.hash == slot.hash && hashed.key == Key{hashed.table.at(slot.place).id};
    }
    bool operator()(Hashed hashed, Slot slot) const { return hashed.hash == slot.hash; }
    bool operator()(Slot one, Slot other) const { return one.place == other.place; }
  };
  using Shard = boost::unordered_flat_set<Slot, Hasher, SameRecord>;

 public:
  const Record* find(Key key) const {
    const HashedKey hashed{*this, key};
    const Shard& shard = shards_[hashed.hash % shard_count];
    const auto found = shard.find(hashed);
    return found == shard.end() ? nullptr : &at(found->place);
  }
  Record* find(Key key) { return const_cast<Record*>(std::as_const(*this).find(key)); }

  /// As `find`, but compares only hashes. It reads no record, and so occasionally returns the wrong
  /// one.
  const Record* find_by_hash(Key key) const {
    const Hashed hashed{HashedKey{*this, key}.hash};
    const Shard& shard = shards_[hashed.hash % shard_count];
    const auto found = shard.find(hashed);
    return found == shard.end() ? nullptr : &at(found->place);
  }

  /// Null if the id is taken.
  Record* insert(Record&& record) {
    const HashedKey hashed{*this, record.id};
    Shard& shard = shards_[hashed.hash % shard_count];
    if (shard.contains(hashed)) return nullptr;
    if (vacant_.empty()) add_block();
    const std::uint32_t place = vacant_.back();
    shard.insert({place, hashed.hash});
    vacant_.pop_back();
    return &(at(place) = std::move(record));
  }

  /// `key` must be in the table.
  void erase(Key key) {
    const HashedKey hashed{*this, key};
    Shard& shard = shards_[hashed.hash % shard_count];
    const auto found = shard.find(hashed);
    vacant_.push_back(found->place);
    at(found->place) = {};
    shard.erase(found);
  }

  std::size_t size() const { return blocks_.size() * block_size - vacant_.size(); }

  /// Visits the records in an unspecified order, which must not affect an event or a digest.
  void for_each(auto visit) const {
    for (const Shard& shard : shards_) {
      for (const Slot slot : shard) visit(std::as_const(at(slot.place)));
    }
  }
  void for_each(auto visit) {
    for (const Shard& shard : shards_) {
      for (const Slot slot : shard) visit(at(slot.place));
    }
  }

  std::vector<const Record*> sorted() const {
    std::vector<const Record*> records;
    records.reserve(size());
    for_each([&](const Record& record) { records.push_back(&record); });
    std::ranges::sort(records, {}, [](const Record* record) -> const Id& { return record->id; });
    return records;
  }

 private:
  /// The table is sharded because a hash table rehashes all at once, and one large rehash would
  /// stall a game frame.
  static constexpr std::size_t shard_count = 64;
  static constexpr std::size_t block_size = 64;
  using Block = std::array<Record, block_size>;

  Record& at(std::uint32_t place) const {
    return (*blocks_[place / block_size])[place % block_size];
  }

  void add_block() {
    blocks_.push_back(std::make_unique<Block>());
    for (std::size_t back = 1; back <= block_size; ++back)
      vacant_.push_back(static_cast<std::uint32_t>(blocks_.size() * block_size - back));
  }

  std::array<Shard, shard_count> shards_;
  std::vector<std::unique_ptr<Block>> blocks_;
  std::vector<std::uint32_t> vacant_;
};

}  // namespace partylog
