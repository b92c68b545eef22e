#include "log/store/rocks/disk/pinned_directory.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <partylog/log/errors.hpp>

namespace partylog::rocks {

PinnedDirectory::PinnedDirectory(const std::filesystem::path& path,
                                 const std::filesystem::path& name) try
    : name_(name), handle_(path) {
} catch (const std::system_error& error) {
  throw StoreError(fmt::format("cannot open {}: {}", name.string(), error.code().message()));
}

std::string PinnedDirectory::with_name(std::string message) const {
  boost::algorithm::replace_all(message, path().string(), name_.string());
  return message;
}

void PinnedDirectory::lock() const {
  std::string cause =
      "it is locked by another writer; stop that one first, go through its server, or only read";
  try {
    if (handle_.try_lock()) return;
  } catch (const std::system_error& error) {
    cause = error.code().message();
  }
  throw StoreError(fmt::format("cannot write to {}: {}", name_.string(), cause));
}

}  // namespace partylog::rocks
