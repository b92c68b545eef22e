#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "log/store/head.hpp"
#include "log/store/rocks/log_files.hpp"

// RocksDB opens a log whose last records were deleted or zeroed without a word. The head marker, a
// file beside the database, says how far the log must reach at least.
namespace partylog::rocks {

/// Throws `Undecodable` if it is missing or garbled, and `StoreError` if it cannot be read.
Head read_marker(const LogFiles& files);

rocksdb::Status write_marker(const LogFiles& files, const Head& head);

/// Brings the marker up to date shortly after each append, on its own thread so that an append
/// costs one sync, and a last time when destroyed.
class MarkerWriter {
 public:
  /// `files` must outlive it.
  explicit MarkerWriter(const LogFiles& files);

  /// `head` must be durable.
  void reached(const Head& head);

  /// Why writing the marker has begun to fail, if it has; once.
  std::optional<std::string> take_failure();

 private:
  void run(const std::stop_token& stop);
  /// Returns why it failed, if it did.
  std::optional<std::string> write(const Head& head) const;

  const LogFiles& files_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<Head> unwritten_;
  std::optional<std::string> failure_;
  std::jthread thread_;
};

}  // namespace partylog::rocks
