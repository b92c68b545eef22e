#pragma once

#include <filesystem>
#include <string_view>

#include <rocksdb/env.h>

#include "log/store/rocks/log_files.hpp"
#include "log/store/store.hpp"

namespace partylog::rocks {

/// Readers, and whoever comes after a crash, see the old content or the new, never a mixture.
rocksdb::Status replace_file(rocksdb::Env& env, const std::filesystem::path& file,
                             std::string_view content);

/// Makes the names in `directory`, and its own, outlast a loss of power.
rocksdb::Status sync_entries(rocksdb::Env& env, const std::filesystem::path& directory);

/// Derived data as one file a blob, outside the database, so that no harm to it can harm the log.
class DerivedFiles final : public DerivedData {
 public:
  /// `files` must outlive it.
  explicit DerivedFiles(const LogFiles& files) : files_(files) {}

  std::vector<std::string> names() const override;
  std::string get(const std::string& name) const override;
  void put(const std::string& name, std::string_view bytes) override;
  void remove(const std::string& name) override;

 private:
  const LogFiles& files_;
};

}  // namespace partylog::rocks
