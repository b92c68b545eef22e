#include "log/rocks/files.hpp"

#include <algorithm>

namespace partylog::rocks {

rocksdb::Status replace_file(rocksdb::Env& env, const std::filesystem::path& file,
                             std::string_view content) {
  // One name a directory, so that crashes leave one stray file at most.
  const std::filesystem::path draft = file.parent_path() / ".draft";
  const rocksdb::Status status = rocksdb::WriteStringToFile(&env, content, draft, true);
  return status.ok() ? env.RenameFile(draft, file) : status;
}

rocksdb::Status sync_entries(rocksdb::Env& env, const std::filesystem::path& directory) {
  rocksdb::Status status;
  for (const auto& path : {directory, directory / ".."}) {
    std::unique_ptr<rocksdb::Directory> handle;
    // A parent that cannot be read was not made by us.
    if (status.ok() && env.NewDirectory(path, &handle).ok()) status = handle->Fsync();
  }
  return status;
}

std::vector<std::string> DerivedFiles::names() const {
  std::vector<std::string> names;
  env_.GetChildren(directory_, &names).PermitUncheckedError();
  std::erase_if(names, [](const std::string& name) { return name.starts_with('.'); });
  std::ranges::sort(names);
  return names;
}

std::string DerivedFiles::get(const std::string& name) const {
  std::string bytes;
  return rocksdb::ReadFileToString(&env_, directory_ / name, &bytes).ok() ? bytes : "";
}

void DerivedFiles::put(const std::string& name, std::string_view bytes) {
  env_.CreateDirIfMissing(directory_).PermitUncheckedError();
  replace_file(env_, directory_ / name, bytes).PermitUncheckedError();
}

void DerivedFiles::remove(const std::string& name) {
  env_.DeleteFile(directory_ / name).PermitUncheckedError();
}

}  // namespace partylog::rocks
