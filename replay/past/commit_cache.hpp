#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <boost/unordered/unordered_flat_set.hpp>

#include "log/store/commit_reader.hpp"
#include "projections/index/index.hpp"

namespace partylog {

/// Finds commits by what they mention, for all parts of one question. The histories of a party and
/// its members lie in the same blocks, so it keeps the commits that it finds, and an outline of the
/// others in their blocks. Its calls throw as `CommitReader` does.
class CommitCache {
 public:
  /// `log` must outlive it.
  explicit CommitCache(Log& log) : CommitCache(log, Index{log}) {}
  CommitCache(Log& log, Index index)
      : log_(log), index_(std::move(index)), base_(base_head_of(log).position) {}

  Log& log() const { return log_; }
  Index& index() { return index_; }
  /// The log's commits begin after this.
  Position base() const { return base_; }

  /// What a commit leaves in the state, whatever its events.
  struct Stamp {
    Time at;
    Generation generation;
    int format;
  };

  // `position` must be in the log.
  std::shared_ptr<const Commit> at(Position position);
  Stamp stamp_at(Position position);

  /// The first commit `within` that has one of `mentions`; null if none has. It reads least if the
  /// commonest mention comes first.
  std::shared_ptr<const Commit> first_with(std::span<const Mention> mentions, CommitRange within,
                                           Commits among);
  /// Calls `visit` with each commit `within` that has `mention`, until it returns false.
  void for_each_with(const Mention& mention, CommitRange within, Commits among,
                     const std::function<bool(const std::shared_ptr<const Commit>&)>& visit);

  /// After an erasure has rewritten the log.
  void forget();

  /// What it has cost so far, in commits decoded.
  std::int64_t work() const { return work_; }

 private:
  /// Of a block, or of as much as the log has of it.
  struct Outline {
    struct Named {
      std::uint32_t hash;
      /// Counted from the block's first commit.
      std::uint16_t place;
      bool has_events;
    };

    Position after{};
    std::vector<Stamp> stamps{};
    std::vector<Named> named{};

    Position last() const { return after + std::ssize(stamps); }
  };
  /// All that have one mention within `range`.
  struct Found {
    CommitRange range{};
    std::vector<Position> positions{};
  };

  std::optional<Position> first_with(const Mention& mention, CommitRange within, Commits among);
  /// Searches on through one block, or up to `last` if the index rules all of that out.
  void extend(Found& found, const Mention& mention, Position last, Commits among);
  /// One with `position`; null if the log ends before that. Valid until the next call.
  const Outline* outline_with(Position position);
  /// Puts the reader there.
  CommitReader& reader_after(Position position);
  std::shared_ptr<const Commit> keep(const Commit& commit, std::size_t bytes);

  Log& log_;
  Index index_;
  Position base_;
  std::optional<CommitReader> reader_;
  /// Kept for its memory.
  Commit decoded_;
  /// By their last position.
  std::map<Position, Outline> outlines_;
  std::map<Position, std::shared_ptr<const Commit>> commits_;
  std::size_t commit_bytes_ = 0;
  std::map<std::pair<Mention, Commits>, Found> found_;
  /// The hashes of the mentions that were asked for. Reading a block keeps the commits with one.
  boost::unordered_flat_set<std::uint32_t> wanted_;
  std::int64_t work_ = 0;
};

}  // namespace partylog
