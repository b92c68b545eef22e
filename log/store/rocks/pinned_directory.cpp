#include "log/store/rocks/pinned_directory.hpp"

#include <cerrno>

#include <boost/algorithm/string/replace.hpp>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <partylog/log/errors.hpp>

namespace partylog::rocks {

PinnedDirectory::PinnedDirectory(const std::filesystem::path& path, std::filesystem::path name)
    : descriptor_(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)),
      name_(std::move(name)) {
  if (descriptor_ < 0) {
    const std::string cause = std::generic_category().message(errno);
    throw StoreError(fmt::format("cannot open {}: {}", name_.string(), cause));
  }
  // RocksDB takes paths, not descriptors. The final dot keeps one such path from being a prefix of
  // another.
  path_ = fmt::format("/proc/self/fd/{}/.", descriptor_);
  // Without /proc, only the checks in `LogFiles` can detect a swapped directory.
  if (std::error_code failure; !std::filesystem::exists(path_, failure))
    path_ = std::filesystem::absolute(path, failure);
}

PinnedDirectory::~PinnedDirectory() { ::close(descriptor_); }

std::string PinnedDirectory::with_name(std::string message) const {
  boost::algorithm::replace_all(message, path_.string(), name_.string());
  return message;
}

void PinnedDirectory::lock() const {
  if (::flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return;
  const std::string cause =
      errno == EWOULDBLOCK ? "it is locked by another writer; stop that one first, or only read"
                           : std::generic_category().message(errno);
  throw StoreError(fmt::format("cannot write to {}: {}", name_.string(), cause));
}

}  // namespace partylog::rocks
