#include "log/store/rocks/files.hpp"

#include <unistd.h>

#include "log/store/rocks/directory.hpp"

namespace partylog::rocks {

rocksdb::Status replace_file(rocksdb::Env& env, const std::filesystem::path& file,
                             std::string_view content) {
  // Each directory has one draft name, so that crashes leave at most one stray file.
  const std::filesystem::path draft = file.parent_path() / Directory::draft;
  rocksdb::Status status = rocksdb::WriteStringToFile(&env, content, draft, true);
  if (status.ok()) status = env.RenameFile(draft, file);
  if (!status.ok()) env.DeleteFile(draft).PermitUncheckedError();
  return status;
}

rocksdb::Status sync_entries(rocksdb::Env& env, const std::filesystem::path& directory) {
  const auto sync = [&](const std::filesystem::path& path) {
    std::unique_ptr<rocksdb::Directory> handle;
    const rocksdb::Status status = env.NewDirectory(path, &handle);
    return status.ok() ? handle->Fsync() : status;
  };
  const rocksdb::Status status = sync(directory);
  // Skip an unreadable parent, since this process cannot have created it.
  const std::filesystem::path parent = directory / "..";
  return status.ok() && ::access(parent.c_str(), R_OK) == 0 ? sync(parent) : status;
}

}  // namespace partylog::rocks
