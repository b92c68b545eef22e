#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include <partylog/log/ids.hpp>

#include "projections/containers/hash_index.hpp"

namespace partylog {

/// For several look-ups of one text.
struct HashedText : std::string_view {
  explicit HashedText(std::string_view text) : std::string_view(text) {}

  std::uint32_t hash = detail::hash_of(*this);
};

/// Stores records by their `id`. A record keeps its address until it is erased. A later record may
/// then reuse that address. An id that is text can be looked up by any kind of string.
template <class Record>
class Table {
  using Id = decltype(Record::id);

 public:
  const Record* find(const auto& key) const {
    const std::uint32_t* place = place_of(key);
    return place != nullptr ? &at(*place) : nullptr;
  }
  /// As `find`, but null unless the record `fits`. It asks that first, since comparing ids would
  /// wait for more memory.
  const Record* find_if(const auto& key, const auto& fits) const {
    const std::uint32_t* place = places_.find(hash_of(key), [&](std::uint32_t candidate) {
      return fits(at(candidate)) && has_id(candidate, key);
    });
    return place != nullptr ? &at(*place) : nullptr;
  }

  /// As `find`, for changing the record.
  Record* edit(const auto& key) {
    const std::uint32_t* place = place_of(key);
    return place != nullptr ? &before_change(*place) : nullptr;
  }

  /// Prefetches what `find_by_hash` reads.
  void prefetch(const auto& key) const { places_.prefetch(hash_of(key)); }
  /// As `find`, but compares only hashes. It reads no record, and so occasionally returns the wrong
  /// one.
  const Record* find_by_hash(const auto& key) const {
    const std::uint32_t* place = places_.find(hash_of(key), any_value);
    return place != nullptr ? &at(*place) : nullptr;
  }

  /// Null if the id is taken.
  Record* insert(Record&& record) {
    if (place_of(record.id) != nullptr) return nullptr;
    if (vacant_.empty()) add_block();
    const std::uint32_t place = vacant_.back();
    places_.insert(hash_of(record.id), place);
    vacant_.pop_back();
    if constexpr (Counter<Id>) {
      // Ids count up, so the next ones are known.
      prefetch(record.id + 2);
      if (!vacant_.empty()) prefetch_memory(&at(vacant_.back()));
    }
    return &(at(place) = std::move(record));
  }

  /// `key` must be in the table.
  void erase(const auto& key) {
    const std::uint32_t place = *place_of(key);
    vacant_.push_back(place);
    places_.erase(hash_of(key), place);
    before_change(place) = {};
  }

  void clear() {
    complete_scan();
    *this = {};
  }

  std::size_t size() const { return capacity() - vacant_.size(); }

  /// Visits the records in an unspecified order, which must not affect an event or a digest.
  void for_each(auto visit) const {
    const std::vector<bool> is_used = used_places();
    for (std::uint32_t place = 0; place < is_used.size(); ++place) {
      if (is_used[place]) visit(std::as_const(at(place)));
    }
  }
  /// As `for_each`, for changing the records.
  void edit_each(auto visit) {
    const std::vector<bool> is_used = used_places();
    for (std::uint32_t place = 0; place < is_used.size(); ++place) {
      if (is_used[place]) visit(before_change(place));
    }
  }

  std::vector<const Record*> sorted() const {
    std::vector<const Record*> records;
    records.reserve(size());
    for_each([&](const Record& record) { records.push_back(&record); });
    std::ranges::sort(records, {}, [](const Record* record) -> const Id& { return record->id; });
    return records;
  }

  /// Starts a scan, which visits each record that is in the table now, as it is now. A record is
  /// visited by `scan`, or just before it is edited or erased, whichever comes first. An
  /// earlier scan is completed first.
  void begin_scan(std::function<void(const Record&)> visit) {
    complete_scan();
    scan_ = {std::move(visit), used_places()};
  }
  /// Visits one more record. False if there was none left.
  bool scan() {
    for (std::vector<bool>& unvisited = scan_.unvisited; !unvisited.empty(); unvisited.pop_back()) {
      if (!unvisited.back()) continue;
      visit_once(static_cast<std::uint32_t>(unvisited.size() - 1));
      return true;
    }
    return false;
  }
  void end_scan() { scan_ = {}; }

  /// `watcher` gets each record just before it is edited or erased. It may be empty.
  void watch(std::function<void(const Record&)> watcher) { watcher_ = std::move(watcher); }

 private:
  static constexpr std::size_t block_size = 64;
  /// Aligned, so that a record spans as few cache lines as it can.
  struct alignas(64) Block : std::array<Record, block_size> {};

  struct Scan {
    std::function<void(const Record&)> visit;
    /// By place.
    std::vector<bool> unvisited;
  };

  template <class Key>
  static std::uint32_t hash_of(const Key& key) {
    if constexpr (Counter<Id>) {
      return static_cast<std::uint32_t>(number(Id{key}));
    } else if constexpr (std::is_same_v<Key, PlayerId>) {
      return cached_hash(key);
    } else if constexpr (std::is_same_v<Key, HashedText>) {
      return key.hash;
    } else {
      return detail::hash_of(key);
    }
  }

  template <class Key>
  bool has_id(std::uint32_t place, const Key& key) const {
    using Compared = std::conditional_t<std::is_same_v<Key, Id>, const Id&, std::string_view>;
    return static_cast<Compared>(key) == static_cast<Compared>(at(place).id);
  }

  const std::uint32_t* place_of(const auto& key) const {
    return places_.find(hash_of(key), [&](std::uint32_t place) { return has_id(place, key); });
  }

  Record& at(std::uint32_t place) const {
    return (*blocks_[place / block_size])[place % block_size];
  }

  void visit_once(std::uint32_t place) {
    if (place >= scan_.unvisited.size() || !scan_.unvisited[place]) return;
    scan_.visit(at(place));
    scan_.unvisited[place] = false;
  }

  Record& before_change(std::uint32_t place) {
    visit_once(place);
    if (watcher_) watcher_(at(place));
    return at(place);
  }

  void complete_scan() {
    while (scan()) {
    }
  }

  std::size_t capacity() const { return blocks_.size() * block_size; }

  std::vector<bool> used_places() const {
    std::vector<bool> is_used(capacity(), true);
    for (const std::uint32_t place : vacant_) is_used[place] = false;
    return is_used;
  }

  void add_block() {
    blocks_.push_back(std::make_unique<Block>());
    for (std::size_t back = 1; back <= block_size; ++back)
      vacant_.push_back(static_cast<std::uint32_t>(capacity() - back));
  }

  HashIndex<64> places_;
  std::vector<std::unique_ptr<Block>> blocks_;
  std::vector<std::uint32_t> vacant_;
  Scan scan_;
  std::function<void(const Record&)> watcher_;
};

}  // namespace partylog
