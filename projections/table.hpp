#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <string_view>
#include <vector>

#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <partylog/log/ids.hpp>

namespace partylog {

/// Records by their `id`. A record stays at its address until erased, so others may point to it.
template <class Record>
class Table {
  using Id = decltype(Record::id);
  using Key = std::conditional_t<Counter<Id>, Id, std::string_view>;

  struct Sought {
    Key key;
    std::size_t hash = boost::hash<Key>{}(key);
  };
  /// With its hash, so that growing a shard reads no record.
  struct Slot {
    std::unique_ptr<Record> record;
    std::size_t hash;
  };
  struct Hasher {
    using is_transparent = void;
    std::size_t operator()(const auto& item) const { return item.hash; }
  };
  struct SameKey {
    using is_transparent = void;
    bool operator()(const Sought& sought, const Slot& slot) const {
      constexpr bool is_its_own_hash = Counter<Id> && sizeof(Id) <= sizeof(slot.hash);
      return sought.hash == slot.hash && (is_its_own_hash || sought.key == Key{slot.record->id});
    }
    bool operator()(const Slot& one, const Slot& other) const {
      return (*this)(Sought{one.record->id, one.hash}, other);
    }
  };
  using Shard = boost::unordered_flat_set<Slot, Hasher, SameKey>;

 public:
  const Record* find(Key key) const {
    const Sought sought{key};
    const Shard& shard = shards_[sought.hash % shard_count];
    const auto found = shard.find(sought);
    return found == shard.end() ? nullptr : found->record.get();
  }
  Record* find(Key key) { return const_cast<Record*>(std::as_const(*this).find(key)); }

  /// Null if the id is taken.
  Record* insert(Record&& record) {
    const std::size_t hash = Sought{record.id}.hash;
    const auto [place, fresh] =
        shards_[hash % shard_count].insert({std::make_unique<Record>(std::move(record)), hash});
    size_ += fresh ? 1 : 0;
    return fresh ? place->record.get() : nullptr;
  }

  void erase(Key key) {
    const Sought sought{key};
    size_ -= shards_[sought.hash % shard_count].erase(sought);
  }

  std::size_t size() const { return size_; }

  /// In no particular order, which must not reach an event or a digest.
  void for_each(auto visit) const {
    for (const Shard& shard : shards_) {
      for (const Slot& slot : shard) visit(std::as_const(*slot.record));
    }
  }
  void for_each(auto visit) {
    for (const Shard& shard : shards_) {
      for (const Slot& slot : shard) visit(*slot.record);
    }
  }

  std::vector<const Record*> sorted() const {
    std::vector<const Record*> records;
    records.reserve(size());
    for_each([&](const Record& record) { records.push_back(&record); });
    std::ranges::sort(records, {}, &Record::id);
    return records;
  }

 private:
  /// A hash table grows all at once, which in one large table would stall a frame.
  static constexpr std::size_t shard_count = 64;

  std::array<Shard, shard_count> shards_;
  std::size_t size_ = 0;
};

}  // namespace partylog
