#include "log/json/json.hpp"

#include <cmath>

#include "replay/stats/trouble.hpp"

namespace partylog {
namespace {

json::object topic_json(bool is_refusal, const std::string& name, const std::string& cause) {
  json::object object{{is_refusal ? "reason" : "type", name}};
  if (!cause.empty()) object["cause"] = cause;
  return object;
}

json::array series_json(const std::vector<Series>& all, bool are_refusals) {
  json::array array;
  for (const Series& series : all) {
    json::object object = topic_json(are_refusals, series.name, series.cause);
    if (is_eviction(series.name, series.cause)) object["removal"] = true;
    object["total"] = series.total;
    object["players"] = series.players;
    object["by_interval"] = as_json(series.by_interval);
    array.emplace_back(std::move(object));
  }
  return array;
}

json::object group_json(const Group& group, Grouping by) {
  json::object object;
  object[grouping_names.at(static_cast<std::size_t>(by))] =
      by == Grouping::party ? json::value(std::stoll(group.key)) : json::value(group.key);
  object.insert(
      {{"commits", group.commits}, {"removals", group.removals}, {"refusals", group.refusals}});
  json::object& counts = object["counts"].emplace_object();
  for (const Count& count : group.counts) counts[label_of(count)] = count.count;
  return object;
}

json::object spike_json(const Spike& spike) {
  json::array surges;
  for (const Surge& surge : spike.surges) {
    surges.emplace_back(topic_json(surge.is_refusal, surge.name, surge.cause))
        .get_object()
        .insert({{"count", surge.count},
                 {"normal", surge.normal},
                 {"score", std::llround(surge.score)}});
  }
  json::array traits;
  for (const auto& [kind, value, commits] : spike.traits)
    traits.push_back({{"kind", kind}, {"value", value}, {"commits", commits}});
  return {
      {"since", to_string(spike.since)},
      {"until", to_string(spike.until)},
      {"surges", std::move(surges)},
      {"commits", spike.commits},
      {"players", spike.players},
      {"parties", spike.parties},
      {"in_common", std::move(traits)},
      {"host_change", spike.host_change ? json::value(commit_json(*spike.host_change)) : nullptr},
      {"command", spike.command}};
}

}  // namespace

std::string to_json(const Statistics& statistics) {
  json::array waits;
  for (const auto& [queue, party_size, matched, median, p90, longest] : statistics.waits) {
    waits.push_back({{"queue", queue},
                     {"party_size", party_size},
                     {"matched", matched},
                     {"median_wait_ms", median.count()},
                     {"p90_wait_ms", p90.count()},
                     {"longest_wait_ms", longest.count()}});
  }
  return json_line(
      {{"start", to_string(statistics.start)},
       {"interval", to_string(statistics.interval)},
       {"commits", statistics.commits},
       {"players_estimated", statistics.has_estimates},
       {"events", series_json(statistics.events, false)},
       {"refusals", series_json(statistics.refusals, true)},
       {"waits", statistics.has_estimates ? json::value{} : json::value(std::move(waits))}});
}

std::string to_json(const Groups& groups) {
  json::array array;
  for (const Group& group : groups.groups) array.emplace_back(group_json(group, groups.by));
  return json_line({{"groups", std::move(array)}, {"left_out", groups.left_out}});
}

std::string to_json(const Spikes& spikes) {
  json::array array;
  for (const Spike& spike : spikes.spikes) array.emplace_back(spike_json(spike));
  return json_line({{"interval", to_string(spikes.interval)},
                    {"spikes", std::move(array)},
                    {"left_out", spikes.left_out}});
}

}  // namespace partylog
