#pragma once

#include <cstdint>
#include <memory>

#include <rocksdb/env.h>

#include "tests/support/dice.hpp"

namespace partylog::test {

enum class Fault : std::uint8_t {
  /// Every operation fails from then on, and what was not synced is at the mercy of `restart`.
  power_loss,
  /// One operation fails; a write, after writing a part.
  failed_write,
  /// One sync fails, and what it was for may be gone after `restart`.
  failed_sync,
  /// Nothing can be created or written from then on.
  full_disk,
};

/// The real file system, but it knows what has been synced, and goes wrong when told to.
/// Only operations on a log's database count towards the moment, since their order is fixed.
class FaultyDisk {
 public:
  FaultyDisk();
  ~FaultyDisk();
  FaultyDisk(const FaultyDisk&) = delete;
  FaultyDisk& operator=(const FaultyDisk&) = delete;

  rocksdb::Env* env() const { return env_.get(); }

  void plan(Fault fault, int after_operations);
  bool has_struck() const;

  /// Loses what the fault allows it to, and works again. Every file must be closed.
  void restart(Dice& dice);

 private:
  class Files;

  std::shared_ptr<Files> files_;
  std::unique_ptr<rocksdb::Env> env_;
};

}  // namespace partylog::test
