#include <partylog/replay/statistics.hpp>

#include "cli/output/terminal.hpp"
#include "cli/subcommands/inspect/stats_views.hpp"
#include "log/json/json.hpp"
#include "replay/history/empty_history.hpp"
#include "replay/narration/wording.hpp"
#include "replay/stats/trouble.hpp"

namespace partylog::cli {
namespace {

json::array series_json(const std::vector<Series>& all, std::string_view name_field) {
  json::array array;
  for (const Series& series : all) {
    json::object object{{name_field, series.name}};
    if (!series.cause.empty()) object["cause"] = series.cause;
    if (is_eviction(series.name, series.cause)) object["removal"] = true;
    object["total"] = series.total;
    object["players"] = series.players;
    object["by_interval"] = as_json(series.by_interval);
    array.emplace_back(std::move(object));
  }
  return array;
}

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
        {label_of(series.name, series.cause), fmt::to_string(fmt::group_digits(series.total)),
         series.players > 0 ? fmt::to_string(fmt::group_digits(series.players)) : "",
         sparkline(series.by_interval, *peak), fmt::to_string(fmt::group_digits(*peak)),
         zone.format(found.start + found.interval * (peak - series.by_interval.begin()), pattern)});
  }
  say();
  say_table(rows);
}

Exit stats(const Arguments& arguments) {
  arguments.forbid_together("--by", "--unusual");
  arguments.forbid_together("--by", "--interval");
  arguments.forbid_together("--unusual", "--positions");
  if (arguments.has("--by")) return stats_by_group(arguments);
  if (arguments.has("--unusual")) return stats_of_spikes(arguments);
  if (arguments.has("--top")) throw InputError("--top is for --by and --unusual");
  const Filter filter = arguments.filter();
  const Statistics found = statistics(arguments.log(), filter, arguments.duration("--interval"),
                                      ProgressBar{"Counting"}.progress(),
                                      arguments.has("--exact") ? Accuracy::exact : Accuracy::fast);
  const TimeZone& zone = arguments.zone();
  if (arguments.json()) {
    say(json_line({{"start", to_string(found.start)},
                   {"interval", to_string(found.interval)},
                   {"commits", found.commits},
                   {"players_estimated", found.has_estimates},
                   {"events", series_json(found.events, "type")},
                   {"refusals", series_json(found.refusals, "reason")}}));
  } else if (found.commits == 0 && !found.damage) {
    say(explain_empty_history(arguments.log(), filter, zone));
  } else {
    say(toned(Tone::strong,
              fmt::format("{} from {}, in intervals of {}.", counted(found.commits, "commit"),
                          zone.format(found.start, "%F %T %Z"), to_string(found.interval))));
    say_series(found.events, "event", found, zone);
    say_series(found.refusals, "refusal", found, zone);
    if (found.has_estimates)
      say(toned(Tone::quiet, "\nThe players are estimates, within about 3%; --exact counts them."));
  }
  return report_damage(found.damage);
}

}  // namespace

Subcommand stats_command() {
  return {
      "stats", "Counts by event, cause and reason over time",
      filter_parameters(
          {{"--interval", "DURATION", "Such as 1m; by default one that gives about 40"},
           {"--exact", "", "Count the players of a long window too, which reads all its commits"},
           {"--by", "KEY", "Count for each player, origin or party"},
           {"--unusual", "", "Rank the spikes against the log's own normal rate"},
           {"--top", "N", "How many groups or spikes; by default 20 groups, or 5 spikes"}}),
      "partylog stats parties --since '2h ago'", stats};
}

}  // namespace partylog::cli
