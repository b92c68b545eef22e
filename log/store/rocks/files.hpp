#pragma once

#include <filesystem>
#include <string_view>

#include <rocksdb/env.h>

#include "log/store/rocks/log_files.hpp"
#include "log/store/store.hpp"

namespace partylog::rocks {

/// Replaces `file` atomically. Readers see the old content or the new, even after a crash.
rocksdb::Status replace_file(rocksdb::Env& env, const std::filesystem::path& file,
                             std::string_view content);

/// Syncs `directory` and its parent, so that their entries survive a power loss.
rocksdb::Status sync_entries(rocksdb::Env& env, const std::filesystem::path& directory);

/// Stores each blob of derived data as a file outside the database, so that damage to it cannot
/// harm the log.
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
