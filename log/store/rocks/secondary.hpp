#pragma once

#include "log/store/head.hpp"
#include "log/store/rocks/database.hpp"
#include "log/store/rocks/disk/log_files.hpp"

namespace partylog::rocks {

/// A read-only view of a log's database, which another process may be writing. It is not
/// thread-safe. Its calls throw `StoreError` if a file cannot be read or the log has been replaced,
/// and can then be retried.
class Secondary {
 public:
  /// `files` must outlive it.
  explicit Secondary(LogFiles& files) : files_(files) { catch_up(); }

  /// Its `db` is null for a log without commits. If its `status` is not ok, the log is damaged.
  const Opened& opened();
  /// The head marker as it was just before the view was taken. Empty if it is lost.
  const std::optional<Head>& marker() const { return marker_; }

  void catch_up();

 private:
  /// It changes whenever the writer does more than append to the write-ahead log.
  struct Listing {
    /// Sorted.
    std::vector<std::string> names;
    std::uint64_t manifest_bytes = 0;

    friend bool operator==(const Listing&, const Listing&) = default;
  };

  Listing list_files() const;
  bool has_followed_the_write_ahead_log();
  void reopen(const std::optional<Head>& marker);
  Opened open_once(const std::optional<Head>& marker) const;

  LogFiles& files_;
  Opened opened_;
  std::optional<Head> marker_;
  /// The listing from just before `opened_` was opened. Empty after a failure, which may have left
  /// `opened_` half updated.
  std::optional<Listing> listing_;
};

}  // namespace partylog::rocks
