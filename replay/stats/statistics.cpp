#include <partylog/log/limits.hpp>
#include <partylog/replay/statistics.hpp>

#include "log/store/commit_reader.hpp"
#include "projections/index/index.hpp"
#include "projections/waits.hpp"
#include "replay/history/conditions.hpp"
#include "replay/narration/wording.hpp"
#include "replay/past/cut_short.hpp"
#include "replay/past/rebuilding.hpp"
#include "replay/stats/counts.hpp"
#include "replay/stats/intervals.hpp"

namespace partylog {
namespace {

/// By queue and size of party.
using WaitsByQueue = std::map<std::pair<std::string, int>, Waits>;

/// `window` has both of its times. `waits` may be null.
void count_commits(Log& log, const Filter& window, const ProgressReporter& reporter, Counts& counts,
                   WaitsByQueue* waits) {
  for (History history{log, window}; const Commit* commit = history.next();) {
    reporter.reached(commit->position);
    counts.add(*commit);
    if (waits == nullptr) continue;
    for (const Event& event : commit->events) {
      const auto* matched = event.as<Matched>();
      // The match of a player or a party has other entries too.
      if (matched != nullptr && matched->waited &&
          (!window.player || names(event, *window.player)) &&
          (!window.party || event.party == window.party))
        (*waits)[{matched->queue, static_cast<int>(matched->handoffs.size())}].all.push_back(
            *matched->waited);
    }
  }
}

/// Reads the commits only of the segments that the index has no fitting counts for. It takes those
/// from `since` to `until`.
void count_segments(Log& log, Time since, Time until, const ProgressReporter& reporter,
                    Counts& counts) {
  Index index{log};
  const IndexShape shape = index.shape();
  const std::int64_t last = shape.segment_of(index.past(until).value_or(Position{INT64_MAX}));
  Position done = std::max(base_head_of(log).position, index.before(since));
  std::optional<CommitReader> reader;
  std::vector<SegmentCounts> ahead;  // The next one last.
  for (;; done = shape.segment_end(done)) {
    const std::int64_t segment = shape.segment_of(done + 1);
    if (ahead.empty() && done == shape.before_segment(segment)) {
      ahead = index.counts(segment, last);
      std::ranges::reverse(ahead);
    }
    const bool is_counted = !ahead.empty() && counts.add(ahead.back());
    if (!ahead.empty()) ahead.pop_back();
    if (is_counted) continue;

    if (!reader) reader.emplace(CommitReader::starting_after(log, done));
    for (reader->skip_to(done); reader->head().position < shape.segment_end(done);) {
      const Commit* commit = reader->next();
      if (commit == nullptr || commit->at > until) return;
      reporter.reached(commit->position);
      counts.add(*commit);
    }
  }
}

}  // namespace

Statistics statistics(Log& log, const Filter& filter, std::optional<Duration> interval,
                      const Progress& progress, Accuracy accuracy) {
  constexpr std::int64_t usual_intervals = 39;
  log.catch_up();
  const Extent extent = extent_of_occurrences(log);
  const Time since = std::max(filter.since.value_or(extent.first_at), extent.first_at);
  const Time until =
      std::max(since, std::min(filter.until.value_or(extent.last_at), extent.last_at));
  Statistics found{.interval = interval.value_or(round_interval(until - since, usual_intervals))};
  if (found.interval <= Duration::zero() || found.interval == never)
    throw InputError("the interval must be above 0s, and not never");
  found.start = floor_to(since, found.interval);
  const auto intervals = static_cast<std::size_t>((until - found.start) / found.interval + 1);
  if (intervals > limits::intervals) {
    throw InputError(fmt::format(
        "that makes {} intervals, and the limit is {}; take longer ones or a shorter window",
        intervals, limits::intervals));
  }

  const auto is_many = [](std::int64_t commits) {
    return std::cmp_greater(commits, limits::exactly_counted_commits);
  };
  found.has_estimates = accuracy == Accuracy::fast && !filter.player && !filter.party &&
                        !filter.after && !filter.through && !asks_for_content(filter) &&
                        is_many(number(extent.last) - number(extent.first) + 1);
  Filter window = validated(filter);
  window.since = since;
  window.until = std::min(filter.until.value_or(until), until);
  window.counted = true;
  Counts counts{found, window};
  WaitsByQueue waits;
  const bool has_waits = !filter.refused && asks_for(window, Topic::of(Matched{}));
  const auto damage = damage_in([&] {
    const ProgressReporter reporter{log, progress};
    // Refusals that were only counted are in commits that were not refused.
    window.refused = false;
    found.has_estimates
        ? count_segments(log, since - limits::refusal_window, until + limits::refusal_window,
                         reporter, counts)
        : count_commits(log, window, reporter, counts, has_waits ? &waits : nullptr);
    check_extent_reaches(log, filter.until);
  });
  if (found.has_estimates && !is_many(counts.commits_seen()))
    return statistics(log, filter, interval, progress, Accuracy::exact);
  found = counts.result();
  for (auto& [of, each] : waits)
    found.waits.push_back({of.first, of.second, std::ssize(each.all), each.percentile(50),
                           each.percentile(90), each.percentile(100)});
  return whole(std::move(found), damage);
}

}  // namespace partylog
