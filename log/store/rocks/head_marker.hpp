#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "log/store/head.hpp"
#include "log/store/rocks/disk/log_files.hpp"

// RocksDB reports no error when it opens a log whose last records were deleted or zeroed. The head
// marker, a file beside the database, says how far the log must reach at least.
namespace partylog::rocks {

/// Throws `Undecodable` if it is missing or garbled, and `StoreError` if it cannot be read.
Head read_marker(const LogFiles& files);

rocksdb::Status write_marker(const LogFiles& files, const Head& head);

/// Updates the marker shortly after each append, and once more on destruction. It uses its own
/// thread, so that an append costs only one sync.
class MarkerWriter {
 public:
  /// `files` must outlive it.
  explicit MarkerWriter(const LogFiles& files);

  /// `head` must be durable.
  void reached(const Head& head);

  /// As `reached`, but the marker is durable on return. Throws `StoreError`.
  void write_now(const Head& head);

  /// Returns why writing the marker has started to fail, once for each run of failures.
  std::optional<std::string> take_failure();

 private:
  void run(const std::stop_token& stop);
  /// Returns why it failed, if it did.
  std::optional<std::string> write(const Head& head);

  const LogFiles& files_;
  std::mutex write_mutex_;
  Position written_{};
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<Head> unwritten_;
  std::optional<std::string> failure_;
  std::jthread thread_;
};

}  // namespace partylog::rocks
