#include "log/store/rocks/disk/files.hpp"

#include "log/platform/platform.hpp"
#include "log/store/rocks/disk/directory.hpp"

namespace partylog::rocks {

rocksdb::Status replace_file(rocksdb::Env& env, const std::filesystem::path& file,
                             std::string_view content) {
  // Each directory has one draft name, so that crashes leave at most one stray file.
  const std::string draft = (file.parent_path() / Directory::draft).string();
  rocksdb::Status status = rocksdb::WriteStringToFile(&env, content, draft, true);
  if (status.ok()) status = env.RenameFile(draft, file.string());
  if (!status.ok()) env.DeleteFile(draft).PermitUncheckedError();
  return status;
}

rocksdb::Status sync_entries(rocksdb::Env& env, const std::filesystem::path& directory) {
  const auto sync = [&](const std::filesystem::path& path) {
    std::unique_ptr<rocksdb::Directory> handle;
    const rocksdb::Status status = env.NewDirectory(path.string(), &handle);
    return status.ok() ? handle->Fsync() : status;
  };
  const rocksdb::Status status = sync(directory);
  // Skip a parent that is closed to this process, which then cannot have made an entry in it.
  const std::filesystem::path parent = directory / "..";
  return status.ok() && platform::may_sync(parent) ? sync(parent) : status;
}

}  // namespace partylog::rocks
