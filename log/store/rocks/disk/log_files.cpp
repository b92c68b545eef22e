#include "log/store/rocks/disk/log_files.hpp"

#include <fmt/format.h>

namespace partylog::rocks {

namespace fs = std::filesystem;

LogFiles::LogFiles(Directory directory, rocksdb::Env& disk)
    : named_(std::move(directory)),
      absolute_{fs::absolute(named_.root)},
      absolute_database_(absolute_.database().string()),
      absolute_identity_(absolute_.database() / Directory::identity),
      root_(named_.root),
      disk_(disk.GetFileSystem()),
      file_system_(std::make_shared<LogFileSystem>(disk_, absolute_database_)),
      env_(rocksdb::NewCompositeEnv(file_system_)) {}

std::optional<fs::path> LogFiles::database() {
  const std::scoped_lock lock{mutex_};
  const fs::path path = Directory{root()}.database();
  if (!database_ && stamp_of(path)) database_.emplace(path, named_.database());
  return database_ ? std::optional{database_->path()} : std::nullopt;
}

fs::path LogFiles::make_database() {
  const fs::path folder = Directory{root()}.database();
  const bool is_new = !stamp_of(folder);
  check_write(env_->CreateDirIfMissing(folder.string()));
  // If this fails, the new log is root's own.
  if (is_new) std::ignore = platform::give_to_owner_of(root(), folder);
  if (std::optional<fs::path> path = database()) return *std::move(path);
  throw displaced();
}

void LogFiles::remember_database() {
  const std::scoped_lock lock{mutex_};
  if (database_ && !identity_) identity_ = stamp_of(database_->path() / Directory::identity);
}

void LogFiles::require_in_place() const {
  const std::scoped_lock lock{mutex_};
  std::error_code gone;
  const bool is_in_place = identity_ ? stamp_of(absolute_identity_) == identity_
                                     : fs::equivalent(absolute_.root, root(), gone);
  if (!is_in_place) throw displaced();
}

void LogFiles::require_write_ahead_log() const {
  // This runs with every write. Asking RocksDB instead would `stat` the file, which costs far more.
  const std::string name = file_system_->write_ahead_log();
  if (name.empty()) return;
  const rocksdb::Status status = env_->FileExists(absolute_database_ + '/' + name);
  if (!status.IsNotFound()) check_write(status);
  // A flush on another thread may just have replaced it.
  if (status.IsNotFound() && name == file_system_->write_ahead_log()) throw displaced();
}

StoreError LogFiles::displaced() const {
  return StoreError{
      fmt::format("the log in {} was removed, moved or replaced while it was open; start again",
                  named_.root.string())};
}

std::string LogFiles::with_names(std::string message) const {
  const std::scoped_lock lock{mutex_};
  return root_.with_name(database_ ? database_->with_name(std::move(message)) : std::move(message));
}

void LogFiles::check_read(const rocksdb::Status& status) const {
  if (status.ok()) return;
  throw StoreError(
      fmt::format("cannot read {}: {}", named_.root.string(), with_names(status.ToString())));
}

void LogFiles::check_write(const rocksdb::Status& status) const {
  if (status.ok()) return;
  throw StoreError(
      fmt::format("cannot write to {}: {}", named_.root.string(), with_names(status.ToString())));
}

void LogFiles::check_no_failure_since(std::int64_t failures) const {
  if (const auto now = file_system_->failures(); now.count != failures) check_read(now.last);
}

std::optional<platform::FileStamp> LogFiles::stamp_of(const fs::path& file) const try {
  return platform::stamp_of(file);
} catch (const std::system_error& error) {
  throw StoreError(fmt::format("cannot read {}: {}", named_.root.string(), error.code().message()));
}

}  // namespace partylog::rocks
