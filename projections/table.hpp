#pragma once

#include <algorithm>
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
  using Owner = std::unique_ptr<Record>;

  static Key key_of(Key key) { return key; }
  static Key key_of(const Owner& owner) { return owner->id; }

  struct HashKey {
    using is_transparent = void;
    std::size_t operator()(const auto& item) const { return boost::hash<Key>{}(key_of(item)); }
  };
  struct SameKey {
    using is_transparent = void;
    bool operator()(const auto& one, const auto& other) const {
      return key_of(one) == key_of(other);
    }
  };

 public:
  const Record* find(Key key) const {
    const auto found = records_.find(key);
    return found == records_.end() ? nullptr : found->get();
  }
  Record* find(Key key) { return const_cast<Record*>(std::as_const(*this).find(key)); }

  /// Null if the id is taken.
  Record* insert(Record record) {
    const auto [place, fresh] = records_.insert(std::make_unique<Record>(std::move(record)));
    return fresh ? place->get() : nullptr;
  }

  void erase(Key key) { records_.erase(records_.find(key)); }

  std::size_t size() const { return records_.size(); }
  void reserve(std::size_t size) { records_.reserve(size); }

  /// In no particular order, which must not reach an event or a digest.
  void for_each(auto visit) const {
    for (const Owner& owner : records_) visit(std::as_const(*owner));
  }
  void for_each(auto visit) {
    for (const Owner& owner : records_) visit(*owner);
  }

  std::vector<const Record*> sorted() const {
    std::vector<const Record*> records;
    records.reserve(size());
    for_each([&](const Record& record) { records.push_back(&record); });
    std::ranges::sort(records, {}, &Record::id);
    return records;
  }

 private:
  boost::unordered_flat_set<Owner, HashKey, SameKey> records_;
};

}  // namespace partylog
