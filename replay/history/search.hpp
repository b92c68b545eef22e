#pragma once

#include <memory>
#include <optional>

#include <partylog/replay/history.hpp>

#include "log/describe/describe.hpp"
#include "log/store/commit_reader.hpp"
#include "projections/index/index.hpp"

namespace partylog {

/// The implementation of `History`, with the same contracts.
class Search {
 public:
  Search(Log& log, std::shared_ptr<Index> index, Filter filter);

  const Commit* next();
  bool is_over() const { return is_over_; }

 private:
  const Commit* read_next();
  /// The next commits that the index does not rule out.
  CommitRange next_candidates();
  bool keeps(const Commit& commit) const;
  /// Whether the commit is part of the player's history. It must be called for every commit that
  /// names the player.
  bool follow_player(const Commit& commit);

  Log& log_;
  std::shared_ptr<Index> index_;
  Filter filter_;
  /// Every commit up to here has been yielded or ruled out.
  Position passed_{};
  /// The index need not be asked before `passed_` gets here.
  Position candidates_end_{};
  /// The index is not asked past this.
  Position end_{INT64_MAX};
  std::optional<PartyId> party_of_player_;
  std::optional<CommitReader> reader_;
  bool was_at_end_ = false;
  bool is_over_ = false;
};

/// The party that `player` is in after `event`, if they were in `party` before it.
std::optional<PartyId> party_after(const Event& event, const PlayerId& player,
                                   std::optional<PartyId> party);

}  // namespace partylog
