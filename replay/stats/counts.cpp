#include "replay/stats/counts.hpp"

#include <numeric>

#include "replay/history/conditions.hpp"

namespace partylog {

Counts::Counts(Statistics blank, Filter filter)
    : found_(std::move(blank)), filter_(std::move(filter)) {}

void Counts::add(const Commit& commit) {
  const int commits = is_in_window(commit.at, filter_) ? 1 : 0;
  commits_seen_ += commits;
  if (filter_.refused && !has_refusals(commit)) return;
  found_.commits += commits;
  for_each_occurrence(commit,
                      [&](Topic topic, int times, const auto& subject, auto /*party*/, Time at) {
                        if (!asks_for(filter_, topic) || !is_in_window(at, filter_)) return;
                        Tally& tally = tally_of(topic.is_refusal(), topic.name(), topic.cause());
                        tally.by_interval[interval_of(at)] += times;
                        for_each_of<PlayerId>(subject, [&](const PlayerId& player) {
                          if (player.empty()) return;
                          if (found_.has_estimates) tally.sketch.add(PlayerHash{player}.bits());
                          if (!found_.has_estimates)
                            tally.players.insert(std::hash<PlayerId>{}(player));
                        });
                      });
}

bool Counts::add(const SegmentCounts& segment) {
  const auto fits = [&](const Slice& slice) {
    return since_ <= slice.first_at && slice.first_at <= slice.last_at && slice.last_at <= until_ &&
           interval_of(slice.first_at) == interval_of(slice.last_at);
  };
  const auto is_outside = [&](const Slice& slice) {
    return slice.last_at < since_ || slice.first_at > until_;
  };
  if (std::ranges::all_of(segment.slices, is_outside)) return true;
  if (!std::ranges::all_of(segment.slices, fits)) return false;
  for (const Slice& slice : segment.slices) {
    commits_seen_ += slice.commits;
    found_.commits += filter_.refused ? slice.refusing_commits : slice.commits;
  }
  for (const auto& [is_refusal, name, cause, by_slice, players] : segment.topics) {
    // A wrong code is the only refusal that has an event.
    if (filter_.refused && !is_refusal && name != Topic::of(CodeMissed{}).name()) continue;
    Tally& tally = tally_of(is_refusal, name, cause);
    for (std::size_t slice = 0; slice < by_slice.size(); ++slice)
      tally.by_interval[interval_of(segment.slices[slice].first_at)] += by_slice[slice];
    tally.sketch.merge(players);
  }
  return true;
}

Statistics Counts::result() const {
  Statistics found = found_;
  for (const auto& [key, tally] : tallies_) {
    const auto& [is_refusal, name, cause] = key;
    const std::int64_t total = std::reduce(tally.by_interval.begin(), tally.by_interval.end());
    const std::int64_t players =
        found.has_estimates ? tally.sketch.estimate() : std::ssize(tally.players);
    (is_refusal ? found.refusals : found.events)
        .push_back({name, cause, total, players, tally.by_interval});
  }
  return found;
}

std::size_t Counts::interval_of(Time time) const {
  return static_cast<std::size_t>((time - found_.start) / found_.interval);
}

Counts::Tally& Counts::tally_of(bool is_refusal, std::string_view name, std::string_view cause) {
  const auto found = tallies_.find(std::tuple{is_refusal, name, cause});
  if (found != tallies_.end()) return found->second;
  const Tally blank{std::vector<std::int64_t>(interval_of(std::max(since_, until_)) + 1)};
  return tallies_.emplace(Key{is_refusal, name, cause}, blank).first->second;
}

}  // namespace partylog
