#pragma once

#include <map>
#include <mutex>

#include "log/store/derived_data.hpp"

namespace partylog {

class MemoryDerivedData final : public DerivedData {
 public:
  std::vector<std::string> names() const override;
  std::string get_part(const std::string& name, ByteRange range) const override;
  void put(const std::string& name, std::string_view bytes) override;
  void remove(const std::string& name) override;

  std::vector<StoreNumber> stores() const override;
  std::unique_ptr<SortedStore> read_store(StoreNumber number) override;
  std::unique_ptr<SortedStore> write_store(StoreNumber number) override;
  void remove_store(StoreNumber number) override;

 private:
  class Store;
  using Rows = std::map<std::string, std::string>;

  mutable std::mutex mutex_;
  Rows blobs_;
  std::map<StoreNumber, std::shared_ptr<Rows>> stores_;
};

}  // namespace partylog
