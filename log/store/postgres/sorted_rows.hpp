#pragma once

#include <functional>

#include "log/store/postgres/realm.hpp"

namespace partylog::postgres {

/// A sorted store in `partylog_index`.
class SortedRows final : public SortedStore {
 public:
  /// Each change first calls `check_writer`, which may throw.
  SortedRows(Realm realm, StoreNumber number, std::function<void()> check_writer)
      : realm_(std::move(realm)),
        number_(static_cast<std::int64_t>(number)),
        check_writer_(std::move(check_writer)) {}

  std::vector<KeyValue> scan(const KeyRange& range, std::size_t most) override;
  void write(std::span<const KeyValue> rows) override;
  /// Removes the lowest keys first.
  void remove(const KeyRange& range) override;

 private:
  Realm realm_;
  std::int64_t number_;
  std::function<void()> check_writer_;
};

}  // namespace partylog::postgres
