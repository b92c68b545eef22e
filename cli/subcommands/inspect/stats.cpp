#include <fmt/ranges.h>

#include "cli/subcommands/inspect/answer.hpp"
#include "replay/narration/narrator.hpp"
#include "replay/stats/trouble.hpp"

namespace partylog::cli {
namespace {

std::string digits(std::int64_t count) { return fmt::to_string(fmt::group_digits(count)); }

std::string sparkline(const std::vector<std::int64_t>& counts, std::int64_t peak) {
  constexpr std::array bars{"·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  std::string line;
  for (const std::int64_t count : counts) {
    line += bars.at(static_cast<std::size_t>((count * (std::ssize(bars) - 1) + peak - 1) /
                                             std::max<std::int64_t>(peak, 1)));
  }
  return line;
}

void say_series(const std::vector<Series>& all, const char* heading, const Statistics& found,
                const TimeZone& zone) {
  if (all.empty()) return;
  const auto intervals = std::ssize(all.front().by_interval);
  const char* pattern = found.interval * intervals > std::chrono::days{1} ? "%F %R" : "%T";
  std::vector<std::vector<std::string>> rows{
      {heading, "total", "players", "over time", "peak", "at"}};
  for (const Series& series : all) {
    const auto peak = std::ranges::max_element(series.by_interval);
    rows.push_back(
        {label_of(series.name, series.cause), digits(series.total),
         series.players > 0 ? digits(series.players) : "", sparkline(series.by_interval, *peak),
         digits(*peak),
         zone.format(found.start + found.interval * (peak - series.by_interval.begin()), pattern)});
  }
  say();
  say_table(rows);
}

void say_waits(const std::vector<QueueWaits>& waits) {
  if (waits.empty()) return;
  std::vector<std::vector<std::string>> rows{
      {"queue", "party size", "matched", "median wait", "90% within", "longest"}};
  for (const auto& [queue, party_size, matched, median, p90, longest] : waits)
    rows.push_back({printable(queue), digits(party_size), digits(matched), roughly(median),
                    roughly(p90), roughly(longest)});
  say();
  say_table(rows);
}

bool say_statistics(const Statistics& found, const Arguments& arguments) {
  if (found.commits == 0) return false;
  const TimeZone& zone = arguments.zone();
  say(toned(Tone::strong,
            fmt::format("{} from {}, in intervals of {}.", counted(found.commits, "commit"),
                        zone.format(found.start, "%F %T %Z"), to_string(found.interval))));
  say_series(found.events, "event", found, zone);
  say_series(found.refusals, "refusal", found, zone);
  say_waits(found.waits);
  if (found.has_estimates)
    say(toned(Tone::quiet,
              "\nThe players are estimates, within about 3%; --exact counts them, and adds the "
              "waits in queues."));
  return true;
}

/// Its commonest removals and refusals, or else its commonest events.
std::string mostly(const Group& group) {
  constexpr std::size_t most = 3;
  std::vector<const Count*> ranked;
  for (const Count& each : group.counts) {
    if (group.removals + group.refusals == 0 || each.is_refusal || each.is_removal)
      ranked.push_back(&each);
  }
  std::ranges::sort(ranked, {}, [](const Count* each) { return std::pair{-each->count, each}; });
  std::vector<std::string> parts;
  for (const Count* each : std::span{ranked}.first(std::min(ranked.size(), most)))
    parts.push_back(digits(each->count) + " " + label_of(*each));
  return fmt::to_string(fmt::join(parts, ", "));
}

bool say_groups(const Groups& found, const Arguments& /*arguments*/) {
  if (found.groups.empty()) return false;
  const std::string key{grouping_names.at(static_cast<std::size_t>(found.by))};
  std::vector<std::vector<std::string>> rows{{key, "commits", "removals", "refusals", "mostly"}};
  for (const Group& group : found.groups)
    rows.push_back({printable(group.key), digits(group.commits), digits(group.removals),
                    digits(group.refusals), mostly(group)});
  say_table(rows);
  if (found.left_out > 0)
    say(toned(Tone::quiet, fmt::format("{} more; --top shows them.", digits(found.left_out))));
  return true;
}

void say_spike(std::size_t rank, const Spike& spike, const TimeZone& zone) {
  const Narrator narrator{zone, spike.since};
  say();
  say(toned(Tone::strong, fmt::format("{}. {} to {}: {}, {}", rank, zone.format(spike.since),
                                      narrator.time(spike.until), counted(spike.players, "player"),
                                      counted(spike.parties, "party", "parties"))));
  for (const Surge& surge : spike.surges) {
    say(fmt::format("   {} {}, where {} is normal", fmt::group_digits(surge.count), label_of(surge),
                    fmt::group_digits(surge.normal)));
  }
  std::vector<std::string> traits;
  traits.reserve(spike.traits.size());
  for (const auto& [kind, value, commits] : spike.traits) {
    traits.push_back(fmt::format("{} ({}%)",
                                 kind == "offline_since"
                                     ? "offline since " + narrator.time(zone.parse(value))
                                     : fmt::format("{} {}", kind, printable(value)),
                                 100 * commits / spike.commits));
  }
  say("   In common: " + (traits.empty() ? "only the time" : listed(traits)));
  if (const auto& change = spike.host_change)
    say(printable(fmt::format("   Shortly before, {}: {}", narrator.when(*change),
                              narrator.outcome(change->request, change->events, {}))));
  say(toned(Tone::quiet, "   " + spike.command));
}

bool say_spikes(const Spikes& found, const Arguments& arguments) {
  const std::int64_t all = std::ssize(found.spikes) + found.left_out;
  say(fmt::format(
      "{} above the log's normal rate, in intervals of {}.{}",
      all == 0 ? "No trouble stands out" : counted(all, "spike stands out", "spikes stand out"),
      to_string(found.interval), found.left_out > 0 ? " --top shows more of them." : ""));
  for (std::size_t rank = 0; const Spike& spike : found.spikes)
    say_spike(++rank, spike, arguments.zone());
  return true;
}

Exit stats(const Arguments& arguments) {
  if (arguments.has("--by")) return print_answer<ask_groups, say_groups>(arguments);
  if (arguments.has("--unusual")) return print_answer<ask_spikes, say_spikes>(arguments);
  return print_answer<ask_stats, say_statistics>(arguments);
}

}  // namespace

Subcommand stats_command() {
  return {"stats", "Counts by event, cause and reason over time", question_parameters("stats"),
          "partylog stats parties --since '2h ago'", stats};
}

}  // namespace partylog::cli
