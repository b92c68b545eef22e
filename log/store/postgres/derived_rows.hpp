#pragma once

#include "log/store/postgres/realm.hpp"

namespace partylog::postgres {

class DerivedRows final : public DerivedData {
 public:
  explicit DerivedRows(Realm realm) : realm_(std::move(realm)) {}

  std::vector<std::string> names() const override;
  std::string get(const std::string& name) const override;
  void put(const std::string& name, std::string_view bytes) override;
  void remove(const std::string& name) override;

  std::vector<StoreNumber> stores() const override;
  std::unique_ptr<SortedStore> read_store(StoreNumber number) override;
  std::unique_ptr<SortedStore> write_store(StoreNumber number) override;
  void remove_store(StoreNumber number) override;

 private:
  std::vector<Row> run(const Statement& statement) const;

  Realm realm_;
};

}  // namespace partylog::postgres
