#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include <rocksdb/env.h>

#include <partylog/log/errors.hpp>

#include "log/store/rocks/disk/directory.hpp"
#include "log/store/rocks/disk/file_system.hpp"
#include "log/store/rocks/disk/pinned_directory.hpp"

namespace partylog::rocks {

/// Gives any thread access to the files of one open log. Its paths stay with the original
/// directory, even if another takes the log's name.
class LogFiles {
 public:
  /// The directory must exist, and `disk` must outlive this. Throws `StoreError`.
  LogFiles(Directory directory, rocksdb::Env& disk);

  rocksdb::Env& env() const { return *env_; }
  /// For another database, whose failures and write-ahead log are not the log's.
  std::shared_ptr<LogFileSystem> separate_file_system() const {
    return std::make_shared<LogFileSystem>(disk_, absolute_database_);
  }
  void lock() const { root_.lock(); }

  const std::filesystem::path& root() const { return root_.path(); }
  std::filesystem::path marker() const { return Directory{root()}.marker(); }
  std::filesystem::path derived() const { return Directory{root()}.derived(); }
  /// Empty while there is none. Throws `StoreError`.
  std::optional<std::filesystem::path> database();
  std::filesystem::path make_database();

  /// Records which database is in the directory. Call it once the database has opened.
  void remember_database();
  /// Throws `StoreError` unless the log's name still leads to this directory and that database.
  void require_in_place() const;
  /// Throws `StoreError` if the file that the writer appends to has been removed.
  void require_write_ahead_log() const;
  StoreError displaced() const;

  /// `message` with internal paths replaced by the ones that the user gave.
  std::string with_names(std::string message) const;
  /// Each throws `StoreError` unless `status` is ok.
  void check_read(const rocksdb::Status& status) const;
  void check_write(const rocksdb::Status& status) const;

  /// Take this count before asking RocksDB for something, and pass it to `check_no_failure_since`
  /// before believing that the data is bad or missing.
  std::int64_t failures() const { return file_system_->failures().count; }
  LogFileSystem::SizeCache cache_table_sizes() const {
    return LogFileSystem::SizeCache{*file_system_};
  }
  void check_no_failure_since(std::int64_t failures) const;
  std::string write_ahead_log() const { return file_system_->write_ahead_log(); }
  rocksdb::Status take_failed_deletion() const { return file_system_->take_failed_deletion(); }
  PinnedReads& pinned_reads() const { return file_system_->pinned_reads(); }

 private:
  /// Empty if there is no such file.
  std::optional<platform::FileStamp> stamp_of(const std::filesystem::path& file) const;

  Directory named_;
  /// Kept as an absolute path, since the host may change its working directory.
  Directory absolute_;
  std::string absolute_database_;
  std::filesystem::path absolute_identity_;
  PinnedDirectory root_;
  std::shared_ptr<rocksdb::FileSystem> disk_;
  std::shared_ptr<LogFileSystem> file_system_;
  std::unique_ptr<rocksdb::Env> env_;

  mutable std::mutex mutex_;
  std::optional<PinnedDirectory> database_;
  std::optional<platform::FileStamp> identity_;
};

}  // namespace partylog::rocks
