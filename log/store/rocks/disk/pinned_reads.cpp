#include "log/store/rocks/disk/pinned_reads.hpp"

#include <algorithm>

namespace partylog::rocks {

void PinnedReads::pin(const std::string& path, const std::function<void()>& read) {
  std::unique_lock lock{mutex_};
  pinning_ = path;
  lock.unlock();
  read();
  lock.lock();
  pinning_.clear();
}

void PinnedReads::unpin(const std::string& path) {
  const std::scoped_lock lock{mutex_};
  files_.erase(path);
}

void PinnedReads::add(const std::string& path, std::uint64_t offset, std::string_view bytes) {
  const std::scoped_lock lock{mutex_};
  if (path == pinning_) files_[path][{offset, bytes.size()}] = bytes;
}

bool PinnedReads::find(const std::string& path, std::uint64_t offset, std::span<char> into) const {
  const std::scoped_lock lock{mutex_};
  const auto file = files_.find(path);
  if (file == files_.end()) return false;
  const auto read = file->second.find({offset, into.size()});
  if (read == file->second.end()) return false;
  std::ranges::copy(read->second, into.begin());
  return true;
}

}  // namespace partylog::rocks
