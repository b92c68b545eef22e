#include "log/rocks/directory.hpp"

#include <cerrno>
#include <fstream>
#include <string>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <partylog/log/errors.hpp>

namespace partylog::rocks {

namespace fs = std::filesystem;

bool Directory::is_vacant() const {
  std::error_code failure;
  if (!fs::exists(root, failure)) return !failure;
  // These two are what a crash leaves while the first marker or a copy is being written.
  for (const auto& entry : fs::directory_iterator{root, failure}) {
    if (entry.path().filename() != ".draft" && entry.path() != staging()) return false;
  }
  return !failure;
}

bool Directory::holds_log() const {
  std::string word;
  std::ifstream{marker()} >> std::setw(16) >> word;
  std::error_code failure;
  return word == "partylog" || fs::exists(database() / "IDENTITY", failure);
}

void Directory::require_log() const {
  if (holds_log()) return;
  if (is_vacant()) {
    throw StoreError(
        fmt::format("there is no log at {0}; check the path, or start one with "
                    "'partylog init {0}'",
                    root.string()));
  }
  std::error_code failure;
  const fs::directory_iterator entries{root, failure};
  throw StoreError(
      failure ? fmt::format("cannot open {} as a log: {}", root.string(), failure.message())
              : fmt::format("{} is not a partylog log: it holds other files; check the "
                            "path",
                            root.string()));
}

void Directory::require_vacant() const {
  if (is_vacant()) return;
  throw StoreError(
      fmt::format("{} {}; choose a new or empty directory", root.string(),
                  holds_log() ? "already holds a log" : "is in use for something else"));
}

bool Directory::make() const {
  require_vacant();
  std::error_code failure;
  const bool was_missing = fs::create_directories(root, failure);
  if (failure)
    throw StoreError(fmt::format("cannot make {}: {}", root.string(), failure.message()));
  return was_missing;
}

WriterLock::WriterLock(const Directory& directory)
    : descriptor_(::open(directory.root.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (descriptor_ >= 0 && ::flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return;
  const int cause = errno;
  if (descriptor_ >= 0) ::close(descriptor_);
  throw StoreError(fmt::format(
      "cannot write to {}: {}", directory.root.string(),
      cause == EWOULDBLOCK ? "it is locked by another writer; stop that one first, or only read"
                           : std::generic_category().message(cause)));
}

WriterLock::~WriterLock() { ::close(descriptor_); }

}  // namespace partylog::rocks
