#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "log/store/commit_reader.hpp"
#include "projections/index/index.hpp"

namespace partylog {

/// Finds commits by what they mention, and keeps the blocks that it has decoded, since the
/// histories of a party and its members lie in the same ones. Its calls throw as `CommitReader`
/// does.
class CommitCache {
 public:
  /// `log` and `index` must outlive it.
  CommitCache(Log& log, Index& index)
      : log_(log), index_(index), base_(base_of(log).head.position) {}

  Log& log() const { return log_; }
  /// The log's commits begin after this.
  Position base() const { return base_; }

  /// It must be in the log.
  std::shared_ptr<const Commit> at(Position position);

  /// The first commit `within` that has one of `mentions`; null if none has. It reads least if the
  /// commonest mention comes first.
  std::shared_ptr<const Commit> first_with(std::span<const Mention> mentions, CommitRange within,
                                           Commits among);

  /// What it has cost so far, in commits decoded.
  std::int64_t work() const { return work_; }

 private:
  using Block = std::vector<Commit>;
  /// All that have one mention within `range`.
  struct Found {
    CommitRange range{};
    std::vector<Position> positions{};
  };

  std::optional<Position> first_with(const Mention& mention, CommitRange within, Commits among);
  /// Searches on through one block, or up to `last` if the index rules all of that out.
  void extend(Found& found, const Mention& mention, Position last, Commits among);
  /// One with `position`, unless the log ends before that.
  std::shared_ptr<const Block> block_with(Position position);

  Log& log_;
  Index& index_;
  Position base_;
  std::optional<CommitReader> reader_;
  /// The end of the block that was read last.
  Position read_{};
  /// By their last position.
  std::map<Position, std::shared_ptr<const Block>> blocks_;
  std::size_t bytes_ = 0;
  std::map<std::pair<Mention, Commits>, Found> found_;
  std::int64_t work_ = 0;
};

}  // namespace partylog
