#include "log/store/rocks/staging.hpp"

#include <fmt/format.h>
#include <rocksdb/env.h>

#include <partylog/log/errors.hpp>

#include "log/platform/platform.hpp"
#include "log/store/rocks/disk/encrypted_disk.hpp"
#include "log/store/rocks/disk/files.hpp"

namespace partylog::rocks {

StagedDirectory::StagedDirectory(const std::filesystem::path& destination, rocksdb::Env* disk)
    : destination_{destination},
      disk_(disk != nullptr ? *disk : platform::disk()),
      was_made_(destination_.make()),
      pinned_(destination) {
  pinned_.lock();
  destination_.require_vacant();
  discard();
}

std::unique_ptr<StagedDirectory> StagedDirectory::temporary() try {
  namespace fs = std::filesystem;
  const std::string prefix = "partylog-scratch-";
  for (const fs::path& other : fs::directory_iterator{fs::temp_directory_path()}) {
    std::error_code ignored;
    if (!other.filename().string().starts_with(prefix) || is_symlink(other, ignored) ||
        !exists(Directory{other}.staging(), ignored))
      continue;
    try {
      StagedDirectory abandoned{other};
      abandoned.was_made_ = true;
    } catch (const StoreError&) {
      continue;  // It is in use.
    }
  }
  auto staged = std::make_unique<StagedDirectory>(platform::make_temporary_directory(prefix),
                                                  &encrypted_disk());
  staged->was_made_ = true;
  return staged;
} catch (const std::filesystem::filesystem_error& error) {
  throw StoreError(fmt::format("cannot use the temporary directory: {}", error.what()));
}

StagedDirectory::~StagedDirectory() {
  discard();
  std::error_code ignored;
  if (was_made_) std::filesystem::remove(destination_.root, ignored);  // Only if it is empty.
}

void StagedDirectory::discard() const {
  const Directory own{pinned_.path()};
  std::error_code ignored;
  if (own.holds_half_a_copy()) {
    std::filesystem::remove_all(own.derived(), ignored);
    std::filesystem::remove(own.marker(), ignored);
  }
  std::filesystem::remove_all(own.staging(), ignored);
}

std::shared_ptr<Log> StagedDirectory::open(Access access) {
  return open_rocks_log(path(), access, &disk_);
}

void StagedDirectory::publish() {
  const Directory own{pinned_.path()};
  const Directory staged{own.staging()};
  // Move the commits last, since the directory counts as vacant until they are there.
  for (const auto part : {&Directory::marker, &Directory::derived, &Directory::database}) {
    if (part == &Directory::derived && disk_.FileExists(staged.derived().string()).IsNotFound())
      continue;
    rocksdb::Status status = disk_.RenameFile((staged.*part)().string(), (own.*part)().string());
    if (status.ok()) status = sync_entries(disk_, own.root);
    if (!status.ok()) {
      throw StoreError(fmt::format("cannot finish {}: {}", destination_.root.string(),
                                   pinned_.with_name(status.ToString())));
    }
  }
}

}  // namespace partylog::rocks
