#pragma once

#include <functional>

#include <partylog/replay/copies.hpp>

#include "log/store/store.hpp"
#include "projections/snapshot/snapshot.hpp"

namespace partylog {

/// A log that is being written in a staging area. Unless it is published, it is removed.
class NewLog {
 public:
  explicit NewLog(std::unique_ptr<Staging> staging);

  /// Has the commits of `log` up to `moment`. It calls `stage` for each
  /// attempt, and starts again if a writer prunes or rewrites what it was about to read.
  static NewLog copy_of(Log& log, const std::function<std::unique_ptr<Staging>()>& stage,
                        const Moment& moment, const Progress& progress);

  /// For a pruned log, before any commit.
  void begin_with(const Base& base);

  /// So that the copy refuses the same tokens and retries as its original, which is `lead` ahead.
  void remember_erased_of(Log& original, Duration lead = {});

  void add(const Commit& commit);

  /// For use in place of `publish`. It must be let go of before this is destroyed.
  std::shared_ptr<Log> log();

  /// Closes it and reads it back from the disk, to check it and make its snapshots and index.
  /// Throws `DamageError`.
  Copy check(const Progress& progress = {});
  /// Checks it, unless that has been done, and moves it in place.
  Copy publish(const Progress& progress = {}) &&;

 private:
  void copy_commits(Log& log, const Moment& moment, const Progress& progress);
  void store_frame();

  std::unique_ptr<Staging> staging_;
  std::shared_ptr<Log> log_;
  Generation generation_;
  Head head_;
  FrameBuilder frame_;
  std::optional<Copy> checked_;
};

}  // namespace partylog
