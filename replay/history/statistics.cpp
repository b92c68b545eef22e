#include <map>

#include <boost/unordered/unordered_flat_set.hpp>

#include <partylog/log/limits.hpp>
#include <partylog/replay/statistics.hpp>

#include "replay/history/round_interval.hpp"
#include "replay/narration/wording.hpp"
#include "replay/past/progress_reporter.hpp"

namespace partylog {
namespace {

class Counts {
 public:
  explicit Counts(std::size_t intervals) : intervals_(intervals) {}

  /// `subject` is anything that names the players to whom it happened.
  void add(std::string_view name, std::string_view cause, std::size_t interval, int count,
           const auto& subject) {
    Entry& entry = entries_[{name, cause}];
    entry.by_interval.resize(intervals_);
    entry.by_interval[interval] += count;
    entry.total += count;
    for_each_of<PlayerId>(subject, [&](const PlayerId& player) {
      if (!player.empty()) entry.players.insert(std::hash<PlayerId>{}(player));
    });
  }

  std::vector<Series> series() const {
    std::vector<Series> all;
    all.reserve(entries_.size());
    for (const auto& [key, entry] : entries_) {
      all.push_back({std::string{key.first}, std::string{key.second}, entry.total,
                     std::ssize(entry.players), entry.by_interval});
    }
    return all;
  }

 private:
  struct Entry {
    std::int64_t total = 0;
    boost::unordered_flat_set<std::size_t> players;
    std::vector<std::int64_t> by_interval;
  };

  std::size_t intervals_;
  std::map<std::pair<std::string_view, std::string_view>, Entry> entries_;
};

void count(const Commit& commit, std::size_t interval, Counts& events, Counts& refusals) {
  if (commit.refusal)
    refusals.add(name_of(commit.refusal->reason), {}, interval, 1, commit.request.actor);
  for (const Event& event : commit.events) {
    std::visit(
        [&]<class Kind>(const Kind& change) {
          if constexpr (std::is_same_v<Kind, RefusalsCounted>) {
            for (const auto& [reason, times] : change.counts)
              refusals.add(name_of(reason), {}, interval, times, change.player);
          } else if constexpr (requires { change.player; }) {
            events.add(name_of(event), cause_of(event), interval, 1, change.player);
          } else if constexpr (requires { change.to; }) {
            events.add(name_of(event), cause_of(event), interval, 1, change.to);
          } else {
            events.add(name_of(event), cause_of(event), interval, 1, change);
          }
        },
        event.change);
  }
}

}  // namespace

Statistics statistics(Log& log, const Filter& filter, std::optional<Duration> interval,
                      const Progress& progress) {
  constexpr std::int64_t usual_intervals = 39;
  log.catch_up();
  const Extent extent = extent_of(log);
  const Time since = std::max(filter.since.value_or(extent.first_at), extent.first_at);
  const Time until =
      std::max(since, std::min(filter.until.value_or(extent.last_at), extent.last_at));
  Statistics found{.interval = interval.value_or(round_interval(until - since, usual_intervals))};
  if (found.interval <= Duration::zero() || found.interval == never)
    throw InputError("the interval must be above 0s");
  found.start = floor_to(since, found.interval);
  const auto intervals = static_cast<std::size_t>((until - found.start) / found.interval + 1);
  if (intervals > limits::intervals) {
    throw InputError(fmt::format(
        "that makes {} intervals, and the limit is {}; take longer ones or a shorter window",
        intervals, limits::intervals));
  }

  Counts events{intervals};
  Counts refusals{intervals};
  try {
    const ProgressReporter reporter{log, progress};
    // Refusals that were only counted are in commits that were not refused.
    History history{log, {filter.player, filter.party, filter.since, filter.until}};
    while (const Commit* commit = history.next()) {
      if (commit->at < since || commit->at > until) break;
      reporter.reached(commit->position);
      const bool has_refusals =
          commit->refusal || std::holds_alternative<CountRefusals>(commit->request.command);
      if (filter.refused && !has_refusals) continue;
      ++found.commits;
      count(*commit, static_cast<std::size_t>((commit->at - found.start) / found.interval), events,
            refusals);
    }
  } catch (const DamageError& damage) {
    found.damage = damage;
  }
  found.events = events.series();
  found.refusals = refusals.series();
  return found;
}

}  // namespace partylog
