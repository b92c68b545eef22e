#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include <partylog/log/commit.hpp>

#include "log/store/store.hpp"

namespace partylog {

/// Reads commits in order, and yields none before its whole frame has passed the hash chain.
/// Throws `DamageError` at a gap, a broken chain, or an end short of what the log vouches for.
/// After any other `StoreError` it can be called again, and goes on from where it was.
class CommitReader {
 public:
  /// Starts with the commit after `after`. `log` must outlive the reader.
  CommitReader(Log& log, const Head& after);

  /// Good until the next call. Null at the end, though a later call may find more.
  const Commit* next();

  /// As `next`, for callers that decode few of the commits: `stored` is all that is available
  /// until `commit` is called.
  bool advance();
  std::string_view stored() const;
  const Commit& commit();
  /// As `commit`, but over the caller's, whose memory is used again.
  void decode_into(Commit& commit) const;

  /// After the commit last read.
  const Head& head() const { return head_; }

 private:
  bool load_frame();
  std::optional<Frame> fetch_frame();
  void check_chain(const Frame& frame);
  /// A chain also breaks, without damage, if the log is pruned or restored under its reader.
  void rule_out_rewriting() const;
  [[noreturn]] void fail(const std::string& cause) const;

  Log& log_;
  Head head_;
  std::unique_ptr<FrameCursor> frames_;
  std::optional<Frame> frame_;
  std::vector<Hash> hashes_;  // For the commits of `frame_` not yet read, the next one last.
  std::optional<Head> known_head_;
  bool has_read_ = false;
  Commit commit_;
};

/// Where the log's commits begin: after its base, or from nothing. Throws `DamageError`.
Base base_of(const Log& log);

/// The head at `position`, which must lie between the log's base and its end. Throws `DamageError`.
Head head_at(Log& log, Position position);

/// Whether the log has been through `head`. Derived data that fails this is ignored.
bool passes_through(const Log& log, const Head& head);

}  // namespace partylog
