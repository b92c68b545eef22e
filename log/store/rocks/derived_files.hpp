#pragma once

#include <mutex>

#include "log/store/derived_data.hpp"
#include "log/store/rocks/disk/log_files.hpp"

namespace partylog::rocks {

/// Keeps derived data outside the log's database, so that damage to it cannot harm the log. A blob
/// is a file, and a sorted store is a folder.
class DerivedFiles final : public DerivedData {
 public:
  /// `files` must outlive it.
  explicit DerivedFiles(const LogFiles& files) : files_(files) {}

  std::vector<std::string> names() const override;
  std::string get_part(const std::string& name, ByteRange range) const override;
  void put(const std::string& name, std::string_view bytes) override;
  void remove(const std::string& name) override;

  std::vector<StoreNumber> stores() const override;
  std::unique_ptr<SortedStore> read_store(StoreNumber number) override;
  std::unique_ptr<SortedStore> write_store(StoreNumber number) override;
  void remove_store(StoreNumber number) override;

  /// Removes what a failed `put` has left, and keeps a power cut from bringing removed files back.
  void make_removals_final();

 private:
  /// Empty if there is no such folder.
  std::vector<std::string> entries_of(const std::filesystem::path& folder) const;
  std::filesystem::path path_of(StoreNumber number) const;
  void remove_file(const std::filesystem::path& file) const;

  const LogFiles& files_;
  /// Held while the folder's one draft file is in use.
  std::mutex put_mutex_;
};

}  // namespace partylog::rocks
