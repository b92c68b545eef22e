#include <fmt/ranges.h>

#include "cli/output/terminal.hpp"
#include "cli/subcommands/inspect/stats_views.hpp"
#include "log/json/json.hpp"
#include "replay/narration/narrator.hpp"
#include "replay/stats/spikes.hpp"
#include "replay/stats/trouble.hpp"

namespace partylog::cli {
namespace {

/// The `history` that lists the spike's worst trouble.
std::string command_for(const Spike& spike, const Arguments& arguments) {
  const auto to_the_second = [](Time time) {
    return TimeZone::named("UTC").format(time, "%FT%TZ");
  };
  const Topic topic = spike.surges.front().topic;
  std::vector<std::string> words{"history", arguments.text("LOG")};
  for (const char* option : {"--realm", "--player", "--party", "--origin", "--tz"}) {
    if (arguments.has(option)) words.insert(words.end(), {option, arguments.text(option)});
  }
  words.insert(words.end(),
               {"--since", to_the_second(spike.since), "--until", to_the_second(spike.until),
                topic.is_refusal() ? "--reason" : "--event", label_of(topic)});
  return command_line(words);
}

json::object spike_json(const Spike& spike, const Arguments& arguments) {
  json::array surges;
  for (const auto& [topic, count, normal, score] : spike.surges) {
    json::object surge{{topic.is_refusal() ? "reason" : "type", topic.name()}};
    if (!topic.cause().empty()) surge["cause"] = topic.cause();
    surge.insert({{"count", count}, {"normal", normal}, {"score", std::llround(score)}});
    surges.emplace_back(std::move(surge));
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
      {"command", command_for(spike, arguments)}};
}

void say_spike(std::size_t rank, const Spike& spike, const Arguments& arguments) {
  const TimeZone& zone = arguments.zone();
  const Narrator narrator{zone, spike.since};
  say();
  say(toned(Tone::strong, fmt::format("{}. {} to {}: {}, {}", rank, zone.format(spike.since),
                                      narrator.time(spike.until), counted(spike.players, "player"),
                                      counted(spike.parties, "party", "parties"))));
  for (const Surge& surge : spike.surges) {
    say(fmt::format("   {} {}, where {} is normal", fmt::group_digits(surge.count),
                    label_of(surge.topic), fmt::group_digits(surge.normal)));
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
  say(toned(Tone::quiet, "   " + command_for(spike, arguments)));
}

}  // namespace

Exit stats_of_spikes(const Arguments& arguments) {
  constexpr std::int64_t usual_spikes = 5;
  const auto top = static_cast<std::size_t>(arguments.number("--top", 1).value_or(usual_spikes));
  const Spikes found =
      find_spikes(arguments.log(), arguments.filter(), arguments.duration("--interval"), top,
                  ProgressBar{"Counting"}.progress());
  if (arguments.json()) {
    json::array spikes;
    for (const Spike& spike : found.spikes) spikes.emplace_back(spike_json(spike, arguments));
    say(json_line({{"interval", to_string(found.interval)},
                   {"spikes", std::move(spikes)},
                   {"left_out", found.left_out}}));
    return report_damage(found.damage);
  }
  const std::int64_t all = std::ssize(found.spikes) + found.left_out;
  say(fmt::format(
      "{} above the log's normal rate, in intervals of {}.{}",
      all == 0 ? "No trouble stands out" : counted(all, "spike stands out", "spikes stand out"),
      to_string(found.interval), found.left_out > 0 ? " --top shows more of them." : ""));
  for (std::size_t rank = 0; const Spike& spike : found.spikes) say_spike(++rank, spike, arguments);
  return report_damage(found.damage);
}

}  // namespace partylog::cli
