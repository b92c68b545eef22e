#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace partylog {

struct KeyValue {
  std::string key;
  std::string value;
};

/// The keys from `from` up to, but not including, `to`.
struct KeyRange {
  std::string from;
  std::string to;
};

/// The default is all that there is.
struct ByteRange {
  std::size_t offset = 0;
  std::size_t size = SIZE_MAX;

  /// The part of `bytes` that lies in it.
  std::string of(std::string_view bytes) const {
    return std::string{bytes.substr(std::min(offset, bytes.size()), size)};
  }
};

/// Keys in the order of their bytes, for one thread at a time. A crash may lose the latest writes,
/// but never a part of one. Each call throws `Undecodable` if the store is damaged or gone, and
/// `StoreError` if it fails.
class SortedStore {
 public:
  virtual ~SortedStore() = default;

  /// The first `most` rows of `range`, in order.
  virtual std::vector<KeyValue> scan(const KeyRange& range, std::size_t most) = 0;

  /// Stores all of `rows` or none. Their keys must differ. An empty value removes its key.
  virtual void write(std::span<const KeyValue> rows) = 0;

  /// Removes the rows of `range`, not atomically, and releases their space.
  virtual void remove(const KeyRange& range) = 0;

  /// Releases the space of the rows that `write` has removed from `range`.
  virtual void compact(const KeyRange& /*range*/) {}
};

/// Tells a log's sorted stores apart. There is more than one only while the log is rewritten.
enum class StoreNumber : std::int64_t {};

/// What is computed from the commits: named blobs, and sorted stores. Any of them may be missing,
/// stale or damaged, so whoever reads one checks it. Each call throws `StoreError` if the store
/// fails.
class DerivedData {
 public:
  virtual ~DerivedData() = default;

  /// Sorted.
  virtual std::vector<std::string> names() const = 0;
  /// Empty if there is none.
  std::string get(const std::string& name) const { return get_part(name, {}); }
  /// As much of `range` as the blob has.
  virtual std::string get_part(const std::string& name, ByteRange range) const = 0;
  virtual void put(const std::string& name, std::string_view bytes) = 0;
  virtual void remove(const std::string& name) = 0;

  /// Sorted.
  virtual std::vector<StoreNumber> stores() const = 0;
  /// It shows at least what had been written when it was opened. Null if there is none. Throws as
  /// its calls do.
  virtual std::unique_ptr<SortedStore> read_store(StoreNumber number) = 0;
  /// For the log's writer. It creates the store if need be. Throws as its calls do.
  virtual std::unique_ptr<SortedStore> write_store(StoreNumber number) = 0;
  /// The writer must have closed it.
  virtual void remove_store(StoreNumber number) = 0;
};

}  // namespace partylog
