#pragma once

#include <cstdint>
#include <filesystem>

#include "tests/support/dice.hpp"

namespace partylog::test {

/// A file that is being written, under whatever name it has by now.
class WrittenFile {
 public:
  explicit WrittenFile(const std::filesystem::path& path);
  ~WrittenFile();
  WrittenFile(const WrittenFile&) = delete;
  WrittenFile& operator=(const WrittenFile&) = delete;

  bool is_at(const std::filesystem::path& path) const { return equivalent(link_, path); }
  void sync() { synced_ = size(); }
  /// Notes a sync of `directory`, which is canonical.
  void list_if_in(const std::filesystem::path& directory);
  /// Whether a power cut would leave it as it is.
  bool is_safe() const;

  /// Keeps none, some or all of the bytes that were not synced, or zeros in place of the last.
  void lose_unsynced_bytes(Dice& dice) const;
  /// May remove it, if its directory has not been synced since it was made.
  void lose_unsynced_name(Dice& dice) const;

 private:
  std::uintmax_t size() const { return file_size(link_); }
  bool is_removed() const { return hard_link_count(link_) == 0; }

  int descriptor_;
  std::filesystem::path link_;
  std::uintmax_t synced_ = 0;
  bool is_listed_ = false;
};

}  // namespace partylog::test
