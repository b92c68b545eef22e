#include "replay/why/history_cache.hpp"

#include "projections/snapshot/rebuild.hpp"
#include "replay/narration/wording.hpp"

namespace partylog {

HistoryCache::HistoryCache(Log& log) : log_(log), index_(shared_index(log)) {}

const std::vector<Commit>& HistoryCache::of_player(const PlayerId& player, Position end) {
  return read(fmt::format("player {}", player), {.player = player}, {}, end);
}

const std::vector<Commit>& HistoryCache::of_party(PartyId party, Position end) {
  return read(fmt::format("party {}", party), {.party = party}, {}, end);
}

const std::vector<Commit>& HistoryCache::of_code(const std::string& hash, Position end) {
  return read(fmt::format("code {}", hash), {}, hash, end);
}

const std::vector<Commit>& HistoryCache::read(const std::string& key, const Filter& filter,
                                              const std::string& code_hash, Position end) {
  auto found = files_.find(key);
  if (found == files_.end())
    found = files_.emplace(key, File{{log_, index_, filter, code_hash}}).first;
  File& file = found->second;
  while (const Commit* commit = file.search.next(end)) file.commits.push_back(*commit);
  return file.commits;
}

const State& HistoryCache::state_before(Position position) {
  const Bound bound{position - 1};
  const bool snapshot_is_nearer =
      std::ranges::any_of(snapshots_of(log_), [&](const SnapshotFile& file) {
        return projection_ && projection_->head.position < file.position &&
               file.position <= bound.position;
      });
  if (!projection_ || snapshot_is_nearer) projection_ = nearest_to(log_, bound);
  if (projection_->head.position > bound.position) throw Pruned{};
  fold(*projection_, log_, bound);
  return *projection_->state;
}

std::optional<Commit> HistoryCache::last_before(Position end, const Filter& filter,
                                                const std::function<bool(const Commit&)>& test) {
  std::optional<Commit> last;
  Search search{log_, index_, filter};
  while (const Commit* commit = search.next(end)) {
    if (test(*commit)) last = *commit;
  }
  return last;
}

}  // namespace partylog
