#pragma once

#include <cstdint>
#include <memory>

#include <rocksdb/env.h>

#include "log/describe/reflect.hpp"
#include "tests/support/dice.hpp"

namespace partylog::test {

enum class Fault : std::uint8_t {
  /// Every change fails from then on, and what was not synced is at the mercy of `restart`.
  power_loss,
  /// One change fails; a write, after writing a part.
  failed_write,
  /// One sync fails, and what it was for may be gone after `restart`.
  failed_sync,
  /// Nothing can be created or written from then on.
  full_disk,
  /// One read, listing or opening fails.
  failed_read,
  /// Nothing can be opened from then on.
  too_many_files,
  /// One file cannot be opened for reading from then on.
  denied,
};
PARTYLOG_DESCRIBE_ENUM(Fault, power_loss, failed_write, failed_sync, full_disk, failed_read,
                       too_many_files, denied)

/// The real file system, but it knows what has been synced, and goes wrong when told to.
class FaultyDisk {
 public:
  FaultyDisk();
  ~FaultyDisk();
  FaultyDisk(const FaultyDisk&) = delete;
  FaultyDisk& operator=(const FaultyDisk&) = delete;

  rocksdb::Env* env() const { return env_.get(); }

  /// Only the operations that `fault` could strike are counted, and only those on paths that
  /// contain `part`.
  void plan(Fault fault, int after_operations, std::string part = {});
  bool has_struck() const;

  /// Loses what the fault allows it to, and works again. Files that were written must be closed.
  void restart(Dice& dice);

 private:
  class Files;

  std::shared_ptr<Files> files_;
  std::unique_ptr<rocksdb::Env> env_;
};

}  // namespace partylog::test
