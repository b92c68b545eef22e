#include <cmath>

#include <partylog/replay/statistics.hpp>

#include "log/store/store.hpp"
#include "replay/history/conditions.hpp"
#include "replay/past/rebuilding.hpp"
#include "replay/stats/intervals.hpp"
#include "replay/stats/trouble.hpp"

namespace partylog {
namespace {

using namespace std::chrono_literals;

/// How many intervals on each side give the normal rate. So it follows the game's day.
constexpr std::int64_t neighbours = 60;
constexpr std::int64_t least_count = 10;
constexpr double least_score = 10;

struct Peak {
  Time start;
  Topic topic;
  Surge surge;
};

std::int64_t median(std::vector<std::int64_t> values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// Empty unless interval `index` stands out. An interval in which nothing happened at all, as while
/// the host was down, says nothing of the normal rate.
std::optional<Surge> surge_at(Topic topic, const std::vector<std::int64_t>& counts,
                              const std::vector<bool>& is_active, std::int64_t index) {
  const std::int64_t count = counts[static_cast<std::size_t>(index)];
  if (count < least_count) return std::nullopt;
  std::vector<std::int64_t> around;
  for (std::int64_t other = std::max<std::int64_t>(index - neighbours, 0);
       other <= std::min(index + neighbours, std::ssize(counts) - 1); ++other) {
    const auto place = static_cast<std::size_t>(other);
    if (other != index && is_active[place]) around.push_back(counts[place]);
  }
  const std::int64_t normal = median(around);
  if (count < 2 * normal) return std::nullopt;
  for (std::int64_t& value : around) value = std::abs(value - normal);
  // The median deviation, scaled to a standard one; at least that of events that come by chance.
  const double spread = std::max(1.48 * static_cast<double>(median(around)),
                                 std::sqrt(static_cast<double>(normal) + 1));
  const double score = static_cast<double>(count - normal) / spread;
  return score >= least_score ? std::optional{Surge{count_of(topic, count), normal, score}}
                              : std::nullopt;
}

std::optional<Topic> topic_of(const Series& series, bool is_refusal) {
  if (is_refusal)
    return Topic{static_cast<Reason>(std::ranges::find(enum_names<Reason>, series.name) -
                                     enum_names<Reason>.begin())};
  for (const Topic topic : Topic::of_events()) {
    if (topic.name() == series.name && topic.cause() == series.cause) return topic;
  }
  return std::nullopt;
}

/// For each interval, whether anything happened in it.
std::vector<bool> activity_in(const Statistics& found) {
  std::vector<bool> is_active;
  for (const auto* all : {&found.events, &found.refusals}) {
    for (const Series& series : *all) {
      is_active.resize(series.by_interval.size());
      for (std::size_t index = 0; index < is_active.size(); ++index)
        is_active[index] = is_active[index] || series.by_interval[index] > 0;
    }
  }
  return is_active;
}

/// Adds those of the intervals that start from `first` to `last`.
void add_peaks(const Statistics& found, const Filter& filter, Time first, Time last,
               std::vector<Peak>& peaks) {
  const std::vector<bool> is_active = activity_in(found);
  const bool names_topics = !filter.event.empty() || !filter.cause.empty();
  for (const auto* all : {&found.events, &found.refusals}) {
    for (const Series& series : *all) {
      const std::optional<Topic> topic = topic_of(series, all == &found.refusals);
      if (!topic || !asks_for(filter, *topic) || (filter.refused && !topic->is_refusal()) ||
          !(names_topics || is_trouble(*topic)))
        continue;
      for (std::int64_t index = 0; index < std::ssize(is_active); ++index) {
        const Time start = found.start + found.interval * index;
        if (start < first || start > last) continue;
        if (const auto surge = surge_at(*topic, series.by_interval, is_active, index))
          peaks.push_back({start, *topic, *surge});
      }
    }
  }
}

/// Peaks in the same or in adjacent intervals make one spike.
std::vector<Spike> merged(std::vector<Peak> peaks, Duration interval) {
  std::ranges::sort(peaks, {},
                    [](const Peak& peak) { return std::pair{peak.start, peak.topic.index()}; });
  std::vector<Spike> spikes;
  for (const auto& [start, topic, surge] : peaks) {
    if (spikes.empty() || start > spikes.back().until + 1ms) spikes.push_back({.since = start});
    Spike& spike = spikes.back();
    spike.until = start + interval - 1ms;
    const auto same = std::ranges::find(spike.surges, label_of(surge),
                                        [](const Surge& other) { return label_of(other); });
    if (same == spike.surges.end()) {
      spike.surges.push_back(surge);
    } else {
      *same = {count_of(topic, same->count + surge.count), same->normal + surge.normal,
               std::max(same->score, surge.score)};
    }
  }
  for (Spike& spike : spikes)
    std::ranges::sort(spike.surges, {},
                      [](const Surge& surge) { return std::pair{-surge.score, label_of(surge)}; });
  std::ranges::sort(spikes, {}, [](const Spike& spike) {
    return std::pair{-spike.surges.front().score, spike.since};
  });
  return spikes;
}

}  // namespace

Spikes find_spikes(Log& log, const Filter& filter, std::optional<Duration> interval,
                   std::size_t top, const Progress& progress) {
  const Filter wanted = validated(filter);
  log.catch_up();
  const Extent extent = extent_of_occurrences(log);
  const Time since = std::max(filter.since.value_or(extent.first_at), extent.first_at);
  const Time until = std::min(filter.until.value_or(extent.last_at), extent.last_at);
  Spikes found{interval.value_or(extent.last_at - extent.first_at < 2h ? 10s : 1min)};
  if (found.interval < 1s || found.interval > 24h)
    throw InputError("the interval of a search for spikes must be from 1s to 1d");

  // Every topic is counted, since all of them show in which intervals the log was active.
  Filter part{.player = filter.player,
              .party = filter.party,
              .origin = filter.origin,
              .match = filter.match};
  const Duration margin = found.interval * neighbours;
  const Duration stride = found.interval * (std::int64_t{limits::intervals} - 2 * neighbours);
  std::vector<Peak> peaks;
  std::optional<DamageError> damage;
  for (Time first = floor_to(since, found.interval); first <= until && !damage; first += stride) {
    const Time last = std::min(first + stride - found.interval, floor_to(until, found.interval));
    part.since = first - margin;
    part.until = last + margin + found.interval - 1ms;
    const auto counts =
        sound_part([&] { return statistics(log, part, found.interval, progress, Accuracy::fast); });
    add_peaks(counts.answer, wanted, first, last, peaks);
    damage = counts.damage;
  }
  found.spikes = merged(std::move(peaks), found.interval);
  found.left_out = std::ssize(found.spikes);
  found.spikes.resize(std::min(found.spikes.size(), top));
  found.left_out -= std::ssize(found.spikes);
  try {
    for (Spike& spike : found.spikes) examine_spike(log, part, spike);
    if (!damage) check_extent_reaches(log, filter.until);
  } catch (const DamageError& error) {
    damage = error;
  }
  return whole(std::move(found), damage);
}

}  // namespace partylog
