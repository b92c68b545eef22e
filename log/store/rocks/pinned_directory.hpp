#pragma once

#include <filesystem>
#include <string>

namespace partylog::rocks {

/// An open directory. Its `path` leads to that same one even after it is renamed, removed or
/// swapped for another.
class PinnedDirectory {
 public:
  /// `name` is what messages call the directory. Throws `StoreError`.
  PinnedDirectory(const std::filesystem::path& path, std::filesystem::path name);
  explicit PinnedDirectory(const std::filesystem::path& path) : PinnedDirectory(path, path) {}
  ~PinnedDirectory();
  PinnedDirectory(const PinnedDirectory&) = delete;
  PinnedDirectory& operator=(const PinnedDirectory&) = delete;

  const std::filesystem::path& path() const { return path_; }

  /// `message` with the directory's name in place of its `path`.
  std::string with_name(std::string message) const;

  /// Keeps other writers out, in any process, until this is destroyed or the process dies. Throws
  /// `StoreError`.
  void lock() const;

 private:
  int descriptor_;
  std::filesystem::path path_;
  std::filesystem::path name_;
};

}  // namespace partylog::rocks
