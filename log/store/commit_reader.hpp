#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include <partylog/log/commit.hpp>

#include "log/store/store.hpp"

namespace partylog {

/// Reads commits in order, and yields none before its whole frame has passed the hash chain check.
/// Throws `DamageError` at a gap, at a broken chain, or if the log ends before its `known_head`.
/// Throws `Overtaken` if the writer has changed its part of the log.
/// After any other `StoreError` the call can be retried, and continues from where it was.
class CommitReader {
 public:
  /// Starts with the commit after `after`. `log` must outlive the reader.
  CommitReader(Log& log, const Head& after);
  /// The same for a position between the log's base and its end.
  static CommitReader starting_after(Log& log, Position position);

  /// The commit is valid until the next call. Null at the end, though a later call may find more.
  const Commit* next();

  /// As `next`, for callers that decode few of the commits.
  bool advance();
  const Commit& commit();
  /// As `commit`, but decodes into the caller's object to reuse its memory. Returns the bytes that
  /// the commit takes before compression.
  std::size_t decode_into(Commit& commit);

  /// Continues after `position`, which must be in the log, and reads few of the commits on the way.
  void skip_to(Position position);

  /// Reads the frames after the current one from the store again, in case they have been replaced.
  void drop_read_ahead() { frames_.reset(); }

  /// The head after the last commit read.
  const Head& head() const { return head_; }
  /// The frame that holds that commit.
  const Frame& frame() const { return frame_->frame(); }

 private:
  void restart_at(Position position);
  /// Saves reading the frame before, if `position` is inside one that names its own start. False
  /// for anything else, damage included.
  bool restart_within_frame(Position position);
  void advance_to(Position position);
  std::unique_ptr<FrameCursor> open_frames(Position from);
  void take(Frame frame);
  bool load_frame();
  std::optional<Frame> fetch_frame();
  void check_chain(const Frame& frame);
  /// Throws if the chain broke because the log was pruned, rewritten or restored during the read,
  /// which is not damage.
  void throw_if_rewritten() const;
  [[noreturn]] void fail(const std::string& cause) const;

  Log& log_;
  Head head_;
  std::unique_ptr<FrameCursor> frames_;
  std::optional<FrameReader> frame_;
  std::vector<Hash> hashes_;  // For the commits of `frame_` not yet read, the next one last.
  std::optional<Head> known_head_;
  bool has_read_ = false;
  Commit commit_;  // Its position is zero unless it comes from `frame_`.
};

/// Where the log's commits begin: after its base, or from nothing. Throws `DamageError`.
Base base_of(const Log& log);
/// As `Log::base_head`. Throws `DamageError`.
Head base_head_of(const Log& log);

/// The log may be longer than this.
Position known_end(const Log& log);

/// The head at `position`, which must lie between the log's base and its end. Throws `DamageError`.
Head head_at(Log& log, Position position);

/// `position` must be past the log's base. Throws as `CommitReader` does, also if it is past the
/// end.
Commit commit_at(Log& log, Position position);

/// The time of the commit at `position`, or of the log's first if that is later. It is unchecked,
/// and the earliest time there is if the commit cannot be found or read.
Time time_near(const Log& log, Position position);

/// As `time_near`, but empty if that commit is pruned or cannot be read.
std::optional<Time> time_of_commit(const Log& log, Position position);

/// Throws `InputError` if the stored commit at the cursor has another time than the cursor's.
void check_not_restored(const Log& log, const Cursor& cursor);

/// The latest commit up to `last` for which `is_wanted` holds. The further back that is, the more
/// it reads. Throws as `CommitReader` does.
std::optional<Commit> find_last(Log& log, Position last,
                                const std::function<bool(const Commit&)>& is_wanted);

/// Whether `head` is part of this log's history, and not before its base. Derived data whose head
/// is not is ignored.
bool contains_head(const Log& log, const Head& head);

}  // namespace partylog
