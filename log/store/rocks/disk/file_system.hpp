#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include <rocksdb/file_system.h>

#include "log/store/rocks/disk/pinned_reads.hpp"

namespace partylog::rocks {

/// Whether `status` reports a failure of the disk or the system, which says nothing about the data.
/// A missing file does not count, since that is a fact about the data.
inline bool is_io_failure(const rocksdb::Status& status) {
  return status.IsIOError() && !status.IsPathNotFound();
}

/// The file system as RocksDB gets to see it. It differs from the real one in these ways:
///
/// - It records I/O failures, because RocksDB reports some as corruption and ignores others.
/// - A table file is open only while a block is read, so a longer log needs no more descriptors.
/// - A write-ahead log or a manifest ends before its torn tail, if it has one.
/// - A file of commits is deleted in steps, so that no commit waits for that. It is left empty
///   for a process that still has it open.
/// - Once a write to a manifest has failed, no file is deleted. The write may have reached the
///   disk, and RocksDB would delete the new files that it names.
/// - Once a write to a write-ahead log has failed, no manifest is written. The write may have
///   reached the disk, and RocksDB would give its sequence number to a file that it is ingesting.
/// - Reads of a table file can be pinned.
/// - What root creates is given to the log's owner, whose service could not open it otherwise.
class LogFileSystem final : public rocksdb::FileSystemWrapper {
 public:
  /// The log's owner is that of `database`, once it exists.
  LogFileSystem(const std::shared_ptr<FileSystem>& disk, std::string database)
      : FileSystemWrapper(disk), database_(std::move(database)) {}

  struct Failures {
    std::int64_t count = 0;
    rocksdb::Status last{};
  };
  /// The I/O failures so far, on all threads.
  Failures failures() const;
  /// The file name of the last one that was created; empty if there is none.
  std::string write_ahead_log() const;
  /// Counts `status` if it is an I/O failure, and returns it.
  rocksdb::IOStatus record(rocksdb::IOStatus status);
  /// Why a file could not be deleted since the last call, if so. RocksDB ignores that.
  rocksdb::Status take_failed_deletion();
  void keep_all_files() { keeps_all_files_ = true; }
  void freeze_manifest() { is_manifest_frozen_ = true; }
  /// An error if it is frozen.
  rocksdb::IOStatus check_manifest_writable() const;
  PinnedReads& pinned_reads() { return pinned_reads_; }

  /// While it lives, each table file's size is asked of the disk only once. Opening a secondary
  /// asks for it again at each level that the file has passed through.
  class SizeCache {
   public:
    explicit SizeCache(LogFileSystem& owner);
    ~SizeCache();
    SizeCache(const SizeCache&) = delete;
    SizeCache& operator=(const SizeCache&) = delete;

   private:
    LogFileSystem& owner_;
  };

  const char* Name() const override { return "LogFileSystem"; }
  rocksdb::IOStatus NewSequentialFile(const std::string& path, const rocksdb::FileOptions& options,
                                      std::unique_ptr<rocksdb::FSSequentialFile>* file,
                                      rocksdb::IODebugContext* debug) override;
  rocksdb::IOStatus NewRandomAccessFile(const std::string& path,
                                        const rocksdb::FileOptions& options,
                                        std::unique_ptr<rocksdb::FSRandomAccessFile>* file,
                                        rocksdb::IODebugContext* debug) override;
  rocksdb::IOStatus NewWritableFile(const std::string& path, const rocksdb::FileOptions& options,
                                    std::unique_ptr<rocksdb::FSWritableFile>* file,
                                    rocksdb::IODebugContext* debug) override;
  rocksdb::IOStatus GetChildren(const std::string& path, const rocksdb::IOOptions& options,
                                std::vector<std::string>* names,
                                rocksdb::IODebugContext* debug) override;
  rocksdb::IOStatus GetFileSize(const std::string& path, const rocksdb::IOOptions& options,
                                std::uint64_t* size, rocksdb::IODebugContext* debug) override;
  rocksdb::IOStatus FileExists(const std::string& path, const rocksdb::IOOptions& options,
                               rocksdb::IODebugContext* debug) override;
  rocksdb::IOStatus DeleteFile(const std::string& path, const rocksdb::IOOptions& options,
                               rocksdb::IODebugContext* debug) override;
  rocksdb::IOStatus CreateDirIfMissing(const std::string& path, const rocksdb::IOOptions& options,
                                       rocksdb::IODebugContext* debug) override;
  rocksdb::IOStatus LockFile(const std::string& path, const rocksdb::IOOptions& options,
                             rocksdb::FileLock** lock, rocksdb::IODebugContext* debug) override;

 private:
  rocksdb::IOStatus give_to_owner(const std::string& path) const;

  std::string database_;
  std::atomic<bool> keeps_all_files_ = false;
  std::atomic<bool> is_manifest_frozen_ = false;
  PinnedReads pinned_reads_;
  mutable std::mutex mutex_;
  Failures failures_;
  rocksdb::Status failed_deletion_;
  std::string write_ahead_log_;
  std::optional<std::unordered_map<std::string, std::uint64_t>> table_sizes_;
};

}  // namespace partylog::rocks
