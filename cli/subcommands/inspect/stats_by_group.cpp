#include <fmt/ranges.h>

#include "cli/output/terminal.hpp"
#include "cli/subcommands/inspect/stats_views.hpp"
#include "log/json/json.hpp"
#include "replay/history/empty_history.hpp"
#include "replay/narration/wording.hpp"
#include "replay/stats/groups.hpp"
#include "replay/stats/trouble.hpp"

namespace partylog::cli {
namespace {

constexpr std::array<std::string_view, 3> groupings{"player", "origin", "party"};

json::object group_json(const Group& group, Grouping by) {
  json::object object;
  object[groupings.at(static_cast<std::size_t>(by))] =
      by == Grouping::party ? json::value(std::stoll(group.key)) : json::value(group.key);
  object.insert(
      {{"commits", group.commits}, {"removals", group.removals}, {"refusals", group.refusals}});
  json::object& counts = object["counts"].emplace_object();
  for (const auto& [topic, count] : group.counts) counts[label_of(Topic{topic})] = count;
  return object;
}

/// Its commonest removals and refusals, or else its commonest events.
std::string mostly(const Group& group) {
  constexpr std::size_t most = 3;
  std::vector<std::pair<std::int64_t, std::size_t>> ranked;
  for (const auto& [topic, count] : group.counts) {
    if (group.removals + group.refusals == 0 || Topic{topic}.is_refusal() ||
        is_eviction(Topic{topic}))
      ranked.emplace_back(-count, topic);
  }
  std::ranges::sort(ranked);
  std::vector<std::string> parts;
  for (const auto& [count, topic] : std::span{ranked}.first(std::min(ranked.size(), most)))
    parts.push_back(fmt::format("{} {}", fmt::group_digits(-count), label_of(Topic{topic})));
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace

Exit stats_by_group(const Arguments& arguments) {
  constexpr std::int64_t usual_groups = 20;
  const std::size_t choice = choose(arguments.text("--by"), groupings, "key for --by");
  const auto by = static_cast<Grouping>(choice);
  const Filter filter = arguments.filter();
  const auto top = static_cast<std::size_t>(arguments.number("--top", 1).value_or(usual_groups));
  const auto [all, damage] =
      count_groups(arguments.log(), filter, by, ProgressBar{"Counting"}.progress());
  const std::span groups = std::span{all}.first(std::min(all.size(), top));
  const std::int64_t left_out = std::ssize(all) - std::ssize(groups);

  if (arguments.json()) {
    json::array array;
    for (const Group& group : groups) array.emplace_back(group_json(group, by));
    say(json_line({{"groups", std::move(array)}, {"left_out", left_out}}));
  } else if (!groups.empty()) {
    const auto digits = [](std::int64_t count) { return fmt::to_string(fmt::group_digits(count)); };
    std::vector<std::vector<std::string>> rows{
        {std::string{groupings.at(choice)}, "commits", "removals", "refusals", "mostly"}};
    for (const Group& group : groups)
      rows.push_back({printable(group.key), digits(group.commits), digits(group.removals),
                      digits(group.refusals), mostly(group)});
    say_table(rows);
    if (left_out > 0)
      say(toned(Tone::quiet, fmt::format("{} more; --top shows them.", digits(left_out))));
  } else if (!damage) {
    say(History{arguments.log(), filter}.next() == nullptr
            ? explain_empty_history(arguments.log(), filter, arguments.zone())
            : fmt::format("None of those commits has {} {}.", by == Grouping::origin ? "an" : "a",
                          groupings.at(choice)));
  }
  return report_damage(damage);
}

}  // namespace partylog::cli
