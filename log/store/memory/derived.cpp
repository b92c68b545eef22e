#include "log/store/memory/derived.hpp"

namespace partylog {
namespace {

template <class Key, class Value>
std::vector<Key> keys_of(const std::map<Key, Value>& map) {
  std::vector<Key> keys;
  keys.reserve(map.size());
  for (const auto& item : map) keys.push_back(item.first);
  return keys;
}

}  // namespace

class MemoryDerivedData::Store final : public SortedStore {
 public:
  Store(std::mutex& mutex, std::shared_ptr<Rows> rows) : mutex_(mutex), rows_(std::move(rows)) {}

  std::vector<KeyValue> scan(const KeyRange& range, std::size_t most) override {
    const std::scoped_lock lock{mutex_};
    std::vector<KeyValue> found;
    for (auto row = rows_->lower_bound(range.from);
         row != rows_->end() && row->first < range.to && found.size() < most; ++row)
      found.push_back({row->first, row->second});
    return found;
  }

  void write(std::span<const KeyValue> rows) override {
    const std::scoped_lock lock{mutex_};
    for (const auto& [key, value] : rows) {
      rows_->erase(key);
      if (!value.empty()) rows_->emplace(key, value);
    }
  }

  void remove(const KeyRange& range) override {
    const std::scoped_lock lock{mutex_};
    rows_->erase(rows_->lower_bound(range.from), rows_->lower_bound(range.to));
  }

 private:
  std::mutex& mutex_;
  std::shared_ptr<Rows> rows_;
};

std::vector<std::string> MemoryDerivedData::names() const {
  const std::scoped_lock lock{mutex_};
  return keys_of(blobs_);
}

std::string MemoryDerivedData::get_part(const std::string& name, ByteRange range) const {
  const std::scoped_lock lock{mutex_};
  return blobs_.contains(name) ? range.of(blobs_.at(name)) : "";
}

void MemoryDerivedData::put(const std::string& name, std::string_view bytes) {
  const std::scoped_lock lock{mutex_};
  blobs_[name] = bytes;
}

void MemoryDerivedData::remove(const std::string& name) {
  const std::scoped_lock lock{mutex_};
  blobs_.erase(name);
}

std::vector<StoreNumber> MemoryDerivedData::stores() const {
  const std::scoped_lock lock{mutex_};
  return keys_of(stores_);
}

std::unique_ptr<SortedStore> MemoryDerivedData::read_store(StoreNumber number) {
  const std::scoped_lock lock{mutex_};
  return stores_.contains(number) ? std::make_unique<Store>(mutex_, stores_.at(number)) : nullptr;
}

std::unique_ptr<SortedStore> MemoryDerivedData::write_store(StoreNumber number) {
  const std::scoped_lock lock{mutex_};
  const auto store = stores_.try_emplace(number, std::make_shared<Rows>()).first;
  return std::make_unique<Store>(mutex_, store->second);
}

void MemoryDerivedData::remove_store(StoreNumber number) {
  const std::scoped_lock lock{mutex_};
  stores_.erase(number);
}

}  // namespace partylog
