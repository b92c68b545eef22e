#include "log/store/rocks/files.hpp"

#include <algorithm>

#include <unistd.h>

namespace partylog::rocks {

rocksdb::Status replace_file(rocksdb::Env& env, const std::filesystem::path& file,
                             std::string_view content) {
  // Each directory has one draft name, so that crashes leave at most one stray file.
  const std::filesystem::path draft = file.parent_path() / Directory::draft;
  const rocksdb::Status status = rocksdb::WriteStringToFile(&env, content, draft, true);
  return status.ok() ? env.RenameFile(draft, file) : status;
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

std::vector<std::string> DerivedFiles::names() const {
  std::vector<std::string> names;
  const rocksdb::Status status = files_.env().GetChildren(files_.derived(), &names);
  if (is_io_failure(status)) files_.check_read(status);
  std::erase_if(names, [](const std::string& name) { return name.starts_with('.'); });
  std::ranges::sort(names);
  return names;
}

std::string DerivedFiles::get(const std::string& name) const {
  std::string bytes;
  const auto status = rocksdb::ReadFileToString(&files_.env(), files_.derived() / name, &bytes);
  if (is_io_failure(status)) files_.check_read(status);
  return bytes;
}

void DerivedFiles::put(const std::string& name, std::string_view bytes) {
  files_.require_in_place();
  files_.check_write(files_.env().CreateDirIfMissing(files_.derived()));
  files_.check_write(replace_file(files_.env(), files_.derived() / name, bytes));
}

void DerivedFiles::remove(const std::string& name) {
  files_.require_in_place();
  const rocksdb::Status status = files_.env().DeleteFile(files_.derived() / name);
  if (is_io_failure(status)) files_.check_write(status);
}

}  // namespace partylog::rocks
