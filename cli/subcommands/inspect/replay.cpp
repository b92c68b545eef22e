#include "cli/output/divergences.hpp"
#include "cli/output/terminal.hpp"
#include "cli/subcommands/inspect/replay_fork.hpp"

namespace partylog::cli {
namespace {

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
  object["kinds"] = kinds_json(comparison.kinds);
  return object;
}

void say_rebuilt(const View& state) {
  say(fmt::format("Replayed to position {}: {}, {}. Digest {}", state.cursor().position,
                  counted(std::ssize(state.parties()), "party", "parties"),
                  counted(std::ssize(state.invites()), "pending invite"), state.digest()));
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
  say_kinds(comparison.kinds, arguments.zone());
}

Exit replay_log(const Arguments& arguments) {
  if (arguments.has("--fork")) return replay_fork(arguments);
  for (const char* option : {"--from", "--player", "--party", "--since", "--until", "--around"}) {
    if (arguments.has(option)) throw InputError(fmt::format("{} is for --fork", option));
  }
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
            Need::repeatable},
           {"--fork", "", "Follow the consequences of --set. The options below are for this"},
           {"--from", "TIME", "Change the rules only then, and not where the log begins"},
           player_parameter,
           party_parameter,
           since_parameter,
           until_parameter,
           around_parameter},
          "partylog replay parties --set offline_grace=5m --fork --party 533",
          replay_log};
}

}  // namespace partylog::cli
