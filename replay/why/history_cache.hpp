#pragma once

#include <map>
#include <memory>
#include <vector>

#include "projections/snapshot/rebuild.hpp"
#include "replay/history/mentions.hpp"

namespace partylog {

/// Caches the histories and past states that explanations use, and reads each only as far as is
/// needed. The positions asked for must never decrease.
class HistoryCache {
 public:
  /// `log` must outlive the cache.
  explicit HistoryCache(Log& log);

  Mentions& of(const Mention& mention);

  /// The state just before the commit at `position`.
  const State& state_before(Position position);

  const std::shared_ptr<Index>& index() const { return index_; }

 private:
  Log& log_;
  std::shared_ptr<Index> index_;
  Position base_;
  std::map<Mention, Mentions> mentions_;
  std::vector<SnapshotFile> snapshots_;
  std::optional<Projection> projection_;
};

}  // namespace partylog
