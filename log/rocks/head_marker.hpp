#pragma once

#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <optional>
#include <thread>

#include <rocksdb/env.h>

#include "log/head.hpp"

// RocksDB opens a log whose last records were deleted or zeroed without a word. The head marker, a
// file beside the database, says how far the log must reach at least.
namespace partylog::rocks {

/// Throws `Undecodable`.
Head read_marker(rocksdb::Env& env, const std::filesystem::path& file);

rocksdb::Status write_marker(rocksdb::Env& env, const std::filesystem::path& file,
                             const Head& head);

/// Brings the marker up to date shortly after each append, on its own thread so that an append
/// costs one sync, and a last time when destroyed.
class MarkerKeeper {
 public:
  MarkerKeeper(rocksdb::Env& env, std::filesystem::path file);

  /// `head` must be durable.
  void reached(const Head& head);

 private:
  void run(const std::stop_token& stop);

  rocksdb::Env& env_;
  std::filesystem::path file_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<Head> unwritten_;
  std::jthread thread_;
};

}  // namespace partylog::rocks
