#include "replay/why/history_cache.hpp"

namespace partylog {

HistoryCache::HistoryCache(Log& log)
    : log_(log), index_(std::make_shared<Index>(log)), base_(base_of(log).head.position) {}

Mentions& HistoryCache::of(const Mention& mention) {
  return mentions_.try_emplace(mention, log_, *index_, mention, base_).first->second;
}

const State& HistoryCache::state_before(Position position) {
  const Bound bound{position - 1};
  if (projection_ && snapshots_.empty()) snapshots_ = snapshots_of(log_);
  const auto later =
      std::ranges::upper_bound(snapshots_, bound.position, {}, &SnapshotFile::position);
  const bool snapshot_is_nearer =
      later != snapshots_.begin() && std::prev(later)->position > projection_->head.position;
  if (!projection_ || snapshot_is_nearer) projection_ = nearest_to(log_, bound);
  if (projection_->head.position > bound.position) throw Pruned{};
  fold(*projection_, log_, bound);
  return *projection_->state;
}

}  // namespace partylog
