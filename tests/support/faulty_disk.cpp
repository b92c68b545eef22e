#include "tests/support/faulty_disk.hpp"

#include <filesystem>
#include <mutex>

#include <rocksdb/file_system.h>

#include "tests/support/written_file.hpp"

namespace partylog::test {

using rocksdb::FileOptions;
using rocksdb::IODebugContext;
using rocksdb::IOOptions;
using rocksdb::IOStatus;
using rocksdb::Slice;

class FaultyDisk::Files final : public rocksdb::FileSystemWrapper {
 public:
  Files() : FileSystemWrapper(FileSystem::Default()) {}

  const char* Name() const override { return "FaultyDisk"; }

  void plan(Fault fault, int after_operations, std::string part) {
    const std::scoped_lock lock{mutex_};
    fault_ = fault;
    countdown_ = after_operations;
    part_ = std::move(part);
  }

  bool has_struck() const {
    const std::scoped_lock lock{mutex_};
    return has_struck_;
  }

  void restart(Dice& dice) {
    const std::scoped_lock lock{mutex_};
    // A seed of its own, since the number of files depends on the timing of threads.
    Dice own{dice.bits()};
    if (has_struck_ && fault_ == Fault::power_loss) {
      for (const auto& file : std::exchange(written_, {})) {
        file->lose_unsynced_bytes(own);
        file->lose_unsynced_name(own);
      }
    }
    if (const auto file = std::exchange(unsyncable_, nullptr)) file->lose_unsynced_bytes(own);
    countdown_ = -1;
    has_struck_ = false;
  }

  IOStatus NewWritableFile(const std::string& path, const FileOptions& options,
                           std::unique_ptr<rocksdb::FSWritableFile>* file,
                           IODebugContext* debug) override {
    const std::scoped_lock lock{mutex_};
    IOStatus status = attempt(Operation::create, path);
    if (status.ok()) status = target()->NewWritableFile(path, options, file, debug);
    if (!status.ok()) return status;
    std::erase_if(written_, [&](const auto& old) {
      return old->is_at(path) || (old.use_count() == 1 && old->is_safe());
    });
    written_.push_back(std::make_shared<WrittenFile>(path));
    *file = std::make_unique<Writable>(std::move(*file), *this, path, written_.back());
    return status;
  }

  IOStatus NewSequentialFile(const std::string& path, const FileOptions& options,
                             std::unique_ptr<rocksdb::FSSequentialFile>* file,
                             IODebugContext* debug) override {
    IOStatus status = attempt(Operation::open, path);
    if (status.ok()) status = target()->NewSequentialFile(path, options, file, debug);
    if (status.ok()) *file = std::make_unique<Sequential>(std::move(*file), *this, path);
    return status;
  }

  IOStatus NewRandomAccessFile(const std::string& path, const FileOptions& options,
                               std::unique_ptr<rocksdb::FSRandomAccessFile>* file,
                               IODebugContext* debug) override {
    IOStatus status = attempt(Operation::open, path);
    if (status.ok()) status = target()->NewRandomAccessFile(path, options, file, debug);
    if (status.ok()) *file = std::make_unique<RandomAccess>(std::move(*file), *this, path);
    return status;
  }

  IOStatus NewDirectory(const std::string& path, const IOOptions& options,
                        std::unique_ptr<rocksdb::FSDirectory>* directory,
                        IODebugContext* debug) override {
    IOStatus status = attempt(Operation::open, path);
    if (status.ok()) status = target()->NewDirectory(path, options, directory, debug);
    if (status.ok()) *directory = std::make_unique<Listing>(*this, path);
    return status;
  }

  IOStatus GetChildren(const std::string& path, const IOOptions& options,
                       std::vector<std::string>* names, IODebugContext* debug) override {
    const IOStatus status = attempt(Operation::open, path);
    return status.ok() ? target()->GetChildren(path, options, names, debug) : status;
  }

  IOStatus GetFileSize(const std::string& path, const IOOptions& options, std::uint64_t* size,
                       IODebugContext* debug) override {
    const IOStatus status = attempt(Operation::read, path);
    return status.ok() ? target()->GetFileSize(path, options, size, debug) : status;
  }

  IOStatus RenameFile(const std::string& from, const std::string& to, const IOOptions& options,
                      IODebugContext* debug) override {
    const std::scoped_lock lock{mutex_};
    IOStatus status = attempt(Operation::change, to);
    if (status.ok()) status = target()->RenameFile(from, to, options, debug);
    // A journal keeps a directory's changes in order, so a rename does not outlast what came
    // before.
    if (status.ok()) list(std::filesystem::path{to}.parent_path());
    return status;
  }

  IOStatus DeleteFile(const std::string& path, const IOOptions& options,
                      IODebugContext* debug) override {
    const std::scoped_lock lock{mutex_};
    const IOStatus status = attempt(Operation::change, path);
    return status.ok() ? target()->DeleteFile(path, options, debug) : status;
  }

 private:
  enum class Operation : std::uint8_t { create, write, sync, change, open, read };

  class Writable final : public rocksdb::FSWritableFileOwnerWrapper {
   public:
    Writable(std::unique_ptr<FSWritableFile> file, Files& disk, std::string path,
             std::shared_ptr<WrittenFile> written)
        : FSWritableFileOwnerWrapper(std::move(file)),
          disk_(disk),
          path_(std::move(path)),
          written_(std::move(written)) {}

    IOStatus Append(const Slice& data, const IOOptions& options, IODebugContext* debug) override {
      const std::scoped_lock lock{disk_.mutex_};
      const bool had_struck = disk_.has_struck_;
      IOStatus status = disk_.attempt(Operation::write, path_);
      if (status.ok()) return target()->Append(data, options, debug);
      if (!had_struck)
        target()->Append({data.data(), data.size() / 2}, options, debug).PermitUncheckedError();
      return status;
    }
    IOStatus Append(const Slice& data, const IOOptions& options,
                    const rocksdb::DataVerificationInfo& /*checksum*/,
                    IODebugContext* debug) override {
      return Append(data, options, debug);
    }
    IOStatus Sync(const IOOptions& /*options*/, IODebugContext* /*debug*/) override {
      const std::scoped_lock lock{disk_.mutex_};
      IOStatus status = disk_.attempt(Operation::sync, path_);
      if (status.ok()) written_->sync();
      if (!status.ok() && disk_.fault_ == Fault::failed_sync) disk_.unsyncable_ = written_;
      return status;
    }
    IOStatus Fsync(const IOOptions& options, IODebugContext* debug) override {
      return Sync(options, debug);
    }
    /// Reserving space is no part of the model, and is slow on a disk in memory.
    void PrepareWrite(std::size_t /*offset*/, std::size_t /*length*/, const IOOptions& /*options*/,
                      IODebugContext* /*debug*/) override {}

   private:
    Files& disk_;
    std::string path_;
    std::shared_ptr<WrittenFile> written_;
  };

  class Sequential final : public rocksdb::FSSequentialFileOwnerWrapper {
   public:
    Sequential(std::unique_ptr<FSSequentialFile> file, Files& disk, std::string path)
        : FSSequentialFileOwnerWrapper(std::move(file)), disk_(disk), path_(std::move(path)) {}

    IOStatus Read(std::size_t size, const IOOptions& options, Slice* bytes, char* scratch,
                  IODebugContext* debug) override {
      const IOStatus status = disk_.attempt(Operation::read, path_);
      return status.ok() ? target()->Read(size, options, bytes, scratch, debug) : status;
    }

   private:
    Files& disk_;
    std::string path_;
  };

  class RandomAccess final : public rocksdb::FSRandomAccessFileOwnerWrapper {
   public:
    RandomAccess(std::unique_ptr<FSRandomAccessFile> file, Files& disk, std::string path)
        : FSRandomAccessFileOwnerWrapper(std::move(file)), disk_(disk), path_(std::move(path)) {}

    IOStatus Read(std::uint64_t offset, std::size_t size, const IOOptions& options, Slice* bytes,
                  char* scratch, IODebugContext* debug) const override {
      const IOStatus status = disk_.attempt(Operation::read, path_);
      return status.ok() ? target()->Read(offset, size, options, bytes, scratch, debug) : status;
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
    const std::filesystem::path real = canonical(directory);
    for (const auto& file : written_) file->list_if_in(real);
  }

  bool can_strike(Operation operation) const {
    switch (fault_) {
      case Fault::power_loss: return operation < Operation::open;
      case Fault::failed_write: return operation < Operation::open && operation != Operation::sync;
      case Fault::failed_sync: return operation == Operation::sync;
      case Fault::full_disk: return operation < Operation::sync;
      case Fault::failed_read: return operation >= Operation::open;
      case Fault::too_many_files:
        return operation == Operation::open || operation == Operation::create;
      case Fault::denied: return operation == Operation::open;
    }
    return false;
  }

  IOStatus attempt(Operation operation, const std::string& path) {
    const std::scoped_lock lock{mutex_};
    if (!can_strike(operation) || path.find(part_) == std::string::npos) return IOStatus::OK();
    const std::string name = std::filesystem::path{path}.filename();
    const bool strikes = countdown_ == 0;
    if (countdown_ >= 0) --countdown_;
    if (strikes) {
      has_struck_ = true;
      struck_name_ = name;
    }
    const bool lasts = fault_ == Fault::power_loss || fault_ == Fault::full_disk ||
                       fault_ == Fault::too_many_files ||
                       (fault_ == Fault::denied && name == struck_name_);
    if (!strikes && !(has_struck_ && lasts)) return IOStatus::OK();
    return fault_ == Fault::full_disk ? IOStatus::NoSpace("injected", path)
                                      : IOStatus::IOError("injected", path);
  }

  mutable std::recursive_mutex mutex_;
  std::vector<std::shared_ptr<WrittenFile>> written_;
  std::shared_ptr<WrittenFile> unsyncable_;
  Fault fault_{};
  std::string part_;
  int countdown_ = -1;
  bool has_struck_ = false;
  std::string struck_name_;
};

FaultyDisk::FaultyDisk()
    : files_(std::make_shared<Files>()), env_(rocksdb::NewCompositeEnv(files_)) {}

FaultyDisk::~FaultyDisk() = default;

void FaultyDisk::plan(Fault fault, int after_operations, std::string part) {
  files_->plan(fault, after_operations, std::move(part));
}

bool FaultyDisk::has_struck() const { return files_->has_struck(); }

void FaultyDisk::restart(Dice& dice) { files_->restart(dice); }

}  // namespace partylog::test
