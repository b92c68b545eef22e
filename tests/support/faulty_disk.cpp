#include "tests/support/faulty_disk.hpp"

#include <filesystem>
#include <map>
#include <mutex>

#include <rocksdb/file_system.h>

namespace partylog::test {

using rocksdb::IODebugContext;
using rocksdb::IOOptions;
using rocksdb::IOStatus;

class FaultyDisk::Files final : public rocksdb::FileSystemWrapper {
 public:
  Files() : FileSystemWrapper(FileSystem::Default()) {}

  const char* Name() const override { return "FaultyDisk"; }

  void plan(Fault fault, int after_operations) {
    const std::scoped_lock lock{mutex_};
    fault_ = fault;
    countdown_ = after_operations;
  }

  bool has_struck() const {
    const std::scoped_lock lock{mutex_};
    return has_struck_;
  }

  void restart(Dice& dice) {
    const std::scoped_lock lock{mutex_};
    const bool lost_power = has_struck_ && fault_ == Fault::power_loss;
    for (const auto& [path, file] : std::exchange(files_, {})) {
      if (!std::filesystem::exists(path) || (!lost_power && path != unsyncable_)) continue;
      // A seed of its own, since files beside the database come and go with timing.
      Dice own{Dice{dice}.bits() +
               std::hash<std::string>{}(std::filesystem::path{path}.filename())};
      const std::uintmax_t unsynced = std::filesystem::file_size(path) - file.synced;
      std::filesystem::resize_file(
          path,
          file.synced + own.one_of({std::uintmax_t{0}, own.bits() % (unsynced + 1), unsynced}));
      if (lost_power && !file.is_listed && own.chance(50)) std::filesystem::remove(path);
    }
    countdown_ = -1;
    has_struck_ = false;
    unsyncable_.clear();
  }

  IOStatus NewWritableFile(const std::string& path, const rocksdb::FileOptions& options,
                           std::unique_ptr<rocksdb::FSWritableFile>* file,
                           IODebugContext* debug) override {
    const std::scoped_lock lock{mutex_};
    IOStatus status = attempt(Operation::write, path);
    if (status.ok()) status = target()->NewWritableFile(path, options, file, debug);
    if (!status.ok()) return status;
    files_[path] = {};
    *file = std::make_unique<Writable>(std::move(*file), *this, path);
    return status;
  }

  IOStatus NewDirectory(const std::string& path, const IOOptions& options,
                        std::unique_ptr<rocksdb::FSDirectory>* directory,
                        IODebugContext* debug) override {
    const IOStatus status = target()->NewDirectory(path, options, directory, debug);
    if (status.ok()) *directory = std::make_unique<Listing>(*this, path);
    return status;
  }

  IOStatus RenameFile(const std::string& from, const std::string& to, const IOOptions& options,
                      IODebugContext* debug) override {
    const std::scoped_lock lock{mutex_};
    IOStatus status = attempt(Operation::change, to);
    if (status.ok()) status = target()->RenameFile(from, to, options, debug);
    if (status.ok() && files_.contains(from)) files_[to] = files_.extract(from).mapped();
    // A journal keeps a directory's changes in order, so a rename does not outlast what came
    // before.
    if (status.ok()) list(std::filesystem::path{to}.parent_path());
    return status;
  }

  IOStatus DeleteFile(const std::string& path, const IOOptions& options,
                      IODebugContext* debug) override {
    const std::scoped_lock lock{mutex_};
    return has_struck_ && fault_ == Fault::power_loss ? IOStatus::IOError("no power")
                                                      : target()->DeleteFile(path, options, debug);
  }

 private:
  enum class Operation : std::uint8_t { write, sync, change };

  struct File {
    std::uintmax_t synced = 0;
    /// Its directory has been synced since it was made.
    bool is_listed = false;
  };

  class Writable final : public rocksdb::FSWritableFileOwnerWrapper {
   public:
    Writable(std::unique_ptr<FSWritableFile> file, Files& disk, std::string path)
        : FSWritableFileOwnerWrapper(std::move(file)), disk_(disk), path_(std::move(path)) {}

    IOStatus Append(const rocksdb::Slice& data, const IOOptions& options,
                    IODebugContext* debug) override {
      const std::scoped_lock lock{disk_.mutex_};
      const bool had_struck = disk_.has_struck_;
      IOStatus status = disk_.attempt(Operation::write, path_);
      if (status.ok()) return target()->Append(data, options, debug);
      if (!had_struck)
        target()->Append({data.data(), data.size() / 2}, options, debug).PermitUncheckedError();
      return status;
    }
    IOStatus Append(const rocksdb::Slice& data, const IOOptions& options,
                    const rocksdb::DataVerificationInfo& /*checksum*/,
                    IODebugContext* debug) override {
      return Append(data, options, debug);
    }
    IOStatus Sync(const IOOptions& /*options*/, IODebugContext* /*debug*/) override {
      const std::scoped_lock lock{disk_.mutex_};
      IOStatus status = disk_.attempt(Operation::sync, path_);
      if (status.ok() && disk_.files_.contains(path_))
        disk_.files_[path_].synced = std::filesystem::file_size(path_);
      return status;
    }
    IOStatus Fsync(const IOOptions& options, IODebugContext* debug) override {
      return Sync(options, debug);
    }

   private:
    Files& disk_;
    std::string path_;
  };

  class Listing final : public rocksdb::FSDirectory {
   public:
    Listing(Files& disk, std::string path) : disk_(disk), path_(std::move(path)) {}

    IOStatus Fsync(const IOOptions& /*options*/, IODebugContext* /*debug*/) override {
      const std::scoped_lock lock{disk_.mutex_};
      IOStatus status = disk_.attempt(Operation::sync, path_);
      if (status.ok()) disk_.list(path_);
      return status;
    }
    IOStatus Close(const IOOptions& /*options*/, IODebugContext* /*debug*/) override { return {}; }

   private:
    Files& disk_;
    std::string path_;
  };

  void list(const std::filesystem::path& directory) {
    for (auto& [path, file] : files_)
      file.is_listed = file.is_listed || std::filesystem::path{path}.parent_path() == directory;
  }

  IOStatus attempt(Operation operation, const std::string& path) {
    const bool counts =
        path.find("/commits") != std::string::npos && path.find("/LOG") == std::string::npos;
    const bool can_strike = fault_ == Fault::power_loss ||
                            (fault_ == Fault::failed_sync) == (operation == Operation::sync);
    const bool strikes = counts && countdown_ == 0 && can_strike;
    if (strikes || (counts && countdown_ > 0)) --countdown_;
    has_struck_ = has_struck_ || strikes;
    if (strikes && fault_ == Fault::failed_sync) unsyncable_ = path;
    if (has_struck_ && fault_ == Fault::full_disk && (strikes || operation == Operation::write))
      return IOStatus::NoSpace(path);
    return strikes || (has_struck_ && fault_ == Fault::power_loss)
               ? IOStatus::IOError("injected", path)
               : IOStatus::OK();
  }

  mutable std::mutex mutex_;
  std::map<std::string, File> files_;
  Fault fault_{};
  int countdown_ = -1;
  bool has_struck_ = false;
  std::string unsyncable_;
};

FaultyDisk::FaultyDisk()
    : files_(std::make_shared<Files>()), env_(rocksdb::NewCompositeEnv(files_)) {}

FaultyDisk::~FaultyDisk() = default;

void FaultyDisk::plan(Fault fault, int after_operations) { files_->plan(fault, after_operations); }

bool FaultyDisk::has_struck() const { return files_->has_struck(); }

void FaultyDisk::restart(Dice& dice) { files_->restart(dice); }

}  // namespace partylog::test
