#pragma once

#include <filesystem>
#include <string>

#include "log/platform/platform.hpp"

namespace partylog::rocks {

/// An open directory. On Linux its `path` leads to that same one even after it is renamed, removed
/// or swapped for another. Elsewhere, only the checks in `LogFiles` can detect that.
class PinnedDirectory {
 public:
  /// `name` is what messages call the directory. Throws `StoreError`.
  PinnedDirectory(const std::filesystem::path& path, const std::filesystem::path& name);
  explicit PinnedDirectory(const std::filesystem::path& path) : PinnedDirectory(path, path) {}

  const std::filesystem::path& path() const { return handle_.path(); }

  /// `message` with the directory's name in place of its `path`.
  std::string with_name(std::string message) const;

  /// Keeps other writers out, in any process, until this is destroyed or the process dies. Throws
  /// `StoreError`.
  void lock() const;

 private:
  std::filesystem::path name_;
  platform::DirectoryHandle handle_;
};

}  // namespace partylog::rocks
