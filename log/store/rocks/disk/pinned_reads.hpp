#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <utility>

namespace partylog::rocks {

/// Keeps chosen reads of files in memory, so that they cannot fail when they are made again. Any
/// thread may call it.
class PinnedReads {
 public:
  /// Keeps what is read of `path` while `read` runs.
  void pin(const std::string& path, const std::function<void()>& read);
  void unpin(const std::string& path);

  /// Reports a read that succeeded.
  void add(const std::string& path, std::uint64_t offset, std::string_view bytes);
  /// Fills `into`, if just these bytes are kept.
  bool find(const std::string& path, std::uint64_t offset, std::span<char> into) const;

 private:
  using Range = std::pair<std::uint64_t, std::size_t>;

  mutable std::mutex mutex_;
  std::string pinning_;
  std::map<std::string, std::map<Range, std::string>> files_;
};

}  // namespace partylog::rocks
