#pragma once

#include "log/store/postgres/realm.hpp"

namespace partylog::postgres {

/// A sorted store in `partylog_index`.
class SortedRows final : public SortedStore {
 public:
  SortedRows(Realm realm, StoreNumber number)
      : realm_(std::move(realm)), number_(static_cast<std::int64_t>(number)) {}

  std::vector<KeyValue> scan(const KeyRange& range, std::size_t most) override;
  void write(std::span<const KeyValue> rows) override;
  /// Removes the lowest keys first.
  void remove(const KeyRange& range) override;

 private:
  Realm realm_;
  std::int64_t number_;
};

}  // namespace partylog::postgres
