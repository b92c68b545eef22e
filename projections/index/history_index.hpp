#pragma once

// A summary of each sealed run of commits, so that a search reads only the runs that may matter.

#include <cstdint>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include <partylog/log/commit.hpp>

#include "log/store/store.hpp"

namespace partylog {

/// A player, party or code that commits refer to, hashed for lookup in a run's Bloom filter.
struct Mention {
  Hash hash;

  static Mention of(std::string_view player);
  static Mention of(PartyId party);
  static Mention of_code(std::string_view code_hash);
};

struct Run {
  /// It holds the commits after `after`, up to and including `head`.
  Head after{};
  Head head{};
  Time first_at{};
  Time last_at{};
  /// A Bloom filter.
  std::vector<std::int64_t> mentions{};

  /// Gives about one false positive in a hundred, and no false negatives.
  bool may_have(const Mention& mention) const;

  friend bool operator==(const Run&, const Run&) = default;
};

/// Collects what the commits of a run mention. Adding is quick, and the work is in `run`.
class RunBuilder {
 public:
  void add(const Commit& commit);
  /// Sets the heads before its first commit and after its last.
  void set_heads(const Head& after, const Head& head);

  const Head& after() const { return run_.after; }
  Run run() const;

 private:
  Run run_{.first_at = Time::max()};
  /// The ids end to end, and the size of each. These and `parties_` have duplicates.
  std::string players_;
  std::vector<std::size_t> player_sizes_;
  std::vector<PartyId> parties_;
  std::vector<std::string> codes_;
};

/// Runs are stored a page at a time, so up to a page of commits is not yet summarised.
struct IndexShape {
  std::int64_t run_commits = 1024;
  std::int64_t page_runs = 16;

  std::int64_t page_commits() const { return run_commits * page_runs; }
  /// A run ends at a multiple of `run_commits`, wherever it begins.
  bool ends_run(Position position) const { return number(position) % run_commits == 0; }
  Position run_end(Position after) const {
    return after + (run_commits - number(after) % run_commits);
  }
  Position page_end(Position after) const {
    return run_end(after) + (page_commits() - run_commits);
  }
};

/// The runs that are undamaged and belong to this log, in order. There may be gaps between them.
/// Throws `StoreError`.
std::vector<Run> load_index(Log& log);

/// Counts the stored pages that `runs` did not come from, because they are damaged or of another
/// log.
std::int64_t unused_pages(Log& log, const std::vector<Run>& runs);

/// Reads the commits of a run and summarises them. Throws `DamageError`.
Run summarise(Log& log, const Head& after, Position last);

/// Adds the whole pages that are missing up to `last`, and returns how far the index then reaches.
/// It reads the log only for the runs that are not among those `built` already. Throws
/// `DamageError`.
Position extend_index(Log& log, Position last, IndexShape shape,
                      std::span<const RunBuilder> built = {}, const std::stop_token& stop = {});

/// Removes the pages that begin before `position`.
void trim_index(Log& log, Position position);

}  // namespace partylog
