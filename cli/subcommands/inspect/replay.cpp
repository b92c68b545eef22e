#include <partylog/replay/redecide.hpp>

#include "cli/terminal.hpp"
#include "log/json/json.hpp"
#include "replay/narration/narrator.hpp"
#include "replay/narration/wording.hpp"

namespace partylog::cli {
namespace {

json::object outcome_json(const Outcome& outcome) {
  json::object object;
  add_outcome(object, outcome.refusal);
  object["events"] = events_json(outcome.events);
  return object;
}

json::object divergence_json(const Divergence& divergence) {
  return {{"position", number(divergence.position)},
          {"at", to_string(divergence.at)},
          {"command", request_json(divergence.request)},
          {"recorded", outcome_json(divergence.recorded)},
          {"new", outcome_json(divergence.anew)}};
}

json::object rebuilt_json(const View& state) {
  return {{"position", number(state.cursor().position)}, {"digest", state.digest()}};
}

json::object comparison_json(const Comparison& comparison) {
  json::object object = rebuilt_json(comparison.past.state);
  object["divergences"] = comparison.divergences();
  object["first"] =
      comparison.kinds.empty() ? json::value{} : divergence_json(comparison.kinds.front().first);
  object["decided"] = comparison.decided;
  object["undecidable"] = comparison.undecidable;
  json::array& kinds = object["kinds"].emplace_array();
  for (const auto& [name, count, first] : comparison.kinds) {
    kinds.push_back({{"name", name}, {"count", count}, {"first", divergence_json(first)}});
  }
  return object;
}

void say_rebuilt(const View& state) {
  say(fmt::format("Replayed to position {}: {}, {}. Digest {}", state.cursor().position,
                  counted(std::ssize(state.parties()), "party", "parties"),
                  counted(std::ssize(state.invites()), "pending invite"), state.digest()));
}

void say_both_outcomes(const Divergence& divergence, const TimeZone& zone) {
  const Narrator narrator{zone, divergence.at};
  const bool is_timer = std::holds_alternative<Timeout>(divergence.request.command);
  const auto describe = [&](const Outcome& outcome) {
    if (is_timer && outcome.events.empty()) return std::string{"nothing, at that time"};
    return printable(narrator.outcome(divergence.request, outcome.events, outcome.refusal));
  };
  std::string recorded = describe(divergence.recorded);
  std::string anew = describe(divergence.anew);
  if (recorded == anew) {  // They differ in a field that sentences leave out.
    recorded = json_line(outcome_json(divergence.recorded));
    anew = json_line(outcome_json(divergence.anew));
  }
  say(fmt::format("  first at {} (#{})", zone.format(divergence.at), divergence.position));
  say("    recorded: " + recorded);
  say("    new:      " + toned(Tone::warning, anew));
}

void say_comparison(const Comparison& comparison, const Arguments& arguments) {
  const std::string_view how =
      arguments.has("--set") ? "under the changed rules" : "with this release";
  const char* sameness =
      comparison.undecidable > 0 ? "none of those differs" : "every outcome is the same";
  say(fmt::format("Decided {} again {}: {}.", counted(comparison.decided, "commit"), how,
                  comparison.kinds.empty()
                      ? sameness
                      : counted(comparison.divergences(), "outcome differs", "outcomes differ")));
  if (comparison.undecidable > 0) {
    say(
        fmt::format("{} could not be decided: the log lacks a hook's answer, the heartbeats or the "
                    "rate that it would take.",
                    counted(comparison.undecidable, "more", "more")));
  }
  for (const auto& [name, count, first] : comparison.kinds) {
    say();
    say(toned(Tone::strong, fmt::format("{} x {}", fmt::group_digits(count), name)));
    say_both_outcomes(first, arguments.zone());
  }
}

Exit replay_log(const Arguments& arguments) {
  if (!arguments.has("--check") && !arguments.has("--set")) {
    const Past past =
        replay(arguments.log(), arguments.moment(), ProgressBar{"Replaying"}.progress());
    arguments.json() ? say(json_line(rebuilt_json(past.state))) : say_rebuilt(past.state);
    return report_damage(past.damage);
  }
  const Comparison comparison = redecide(arguments.log(), arguments.changes(), arguments.moment(),
                                         ProgressBar{"Deciding"}.progress());
  arguments.json() ? say(json_line(comparison_json(comparison)))
                   : say_comparison(comparison, arguments);
  if (comparison.past.damage) return report_damage(comparison.past.damage);
  return arguments.has("--check") && !comparison.kinds.empty() ? Exit::finding : Exit::fine;
}

}  // namespace

Subcommand replay_command() {
  return {"replay",
          "Rebuild the state from the start, or decide every command again",
          {log_parameter,
           at_parameter,
           position_parameter,
           {"--check", "", "Decide again with this release, and exit 1 if an outcome differs"},
           {"--set", "RULE=VALUE", "Say which outcomes would have differed under this rule",
            Need::repeatable}},
          "partylog replay parties --set offline_grace=5m",
          replay_log};
}

}  // namespace partylog::cli
