#pragma once

#include <functional>

#include "log/store/postgres/realm.hpp"

namespace partylog::postgres {

class DerivedRows final : public DerivedData {
 public:
  /// Each change first calls `check_writer`, which may throw.
  DerivedRows(Realm realm, std::function<void()> check_writer)
      : realm_(std::move(realm)), check_writer_(std::move(check_writer)) {}

  std::vector<std::string> names() const override;
  std::string get_part(const std::string& name, ByteRange range) const override;
  void put(const std::string& name, std::string_view bytes) override;
  void remove(const std::string& name) override;

  std::vector<StoreNumber> stores() const override;
  std::unique_ptr<SortedStore> read_store(StoreNumber number) override;
  std::unique_ptr<SortedStore> write_store(StoreNumber number) override;
  void remove_store(StoreNumber number) override;

 private:
  std::vector<Row> run(const Statement& statement) const;

  Realm realm_;
  std::function<void()> check_writer_;
};

}  // namespace partylog::postgres
