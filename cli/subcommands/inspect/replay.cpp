#include "cli/subcommands/inspect/answer.hpp"
#include "replay/narration/wording.hpp"

namespace partylog::cli {
namespace {

bool say_rebuilt(const Past& past, const Arguments& /*arguments*/) {
  const View& state = past.state;
  say(fmt::format("Replayed to position {}: {}, {}. Digest {}", state.cursor().position,
                  counted(std::ssize(state.parties()), "party", "parties"),
                  counted(std::ssize(state.invites()), "pending invite"), state.digest()));
  return true;
}

void say_summary(const Comparison& comparison) {
  const std::string differ =
      counted(comparison.divergences(), "outcome differs", "outcomes differ");
  if (!comparison.forked) {
    const char* sameness =
        comparison.undecidable > 0 ? "none of those differs" : "every outcome is the same";
    say(fmt::format("Decided {} again with this release: {}.",
                    counted(comparison.decided, "commit"),
                    comparison.kinds.empty() ? sameness : differ));
    if (comparison.undecidable > 0)
      say(fmt::format("{} could not be decided: the log lacks a hook's answer.",
                      counted(comparison.undecidable, "more", "more")));
    return;
  }
  say(fmt::format("Of {} run again, {} lost their meaning. {}.",
                  counted(comparison.requests, "request"),
                  fmt::group_digits(comparison.meaningless),
                  comparison.kinds.empty() ? "No outcome differs" : differ));
  if (comparison.reach) {
    say(fmt::format("Only {} had to be run, since no other could affect this.",
                    counted(*comparison.reach, "player")));
  } else if (comparison.endings) {
    say("The whole game had to be run. A later --from may leave fewer who can affect this.");
  }
  if (comparison.guessed > 0)
    say(fmt::format("{} needed an answer that no hook was asked for, and took it as a yes.",
                    counted(comparison.guessed, "request")));
  if (const std::int64_t soft = comparison.undecidable - comparison.guessed; soft > 0)
    say(fmt::format("{} may have gone otherwise: the log lacks the heartbeats or the rate to tell.",
                    counted(soft, "commit")));
  say("These are the recorded requests. Under other rules, the players would have acted "
      "otherwise.");
}

void say_queue(const QueueComparison& queue) {
  const auto row = [](const char* whose, const Matchmaking& found) {
    return std::vector<std::string>{whose,
                                    fmt::to_string(fmt::group_digits(found.matched)),
                                    roughly(found.median_wait),
                                    roughly(found.p90_wait),
                                    fmt::format("{:.0f}", found.rating_gap),
                                    fmt::format("{:.0f}", found.team_gap)};
  };
  say();
  say(toned(Tone::strong,
            fmt::format("{} of {}, matched again", counted(queue.entries, "entry", "entries"),
                        printable(queue.queue))));
  say_table({{"", "matched", "median wait", "90% within", "rating gap", "between teams"},
             row("recorded", queue.recorded),
             row("new", queue.anew)});
}

void say_both(const auto& both) {
  say("    recorded: " + both.recorded.text);
  say("    new:      " + toned(Tone::warning, both.anew.text));
}

bool say_comparison(const Comparison& comparison, const Arguments& arguments) {
  if (!comparison.notes.empty()) return false;
  const TimeZone& zone = arguments.zone();
  say_summary(comparison);
  std::ranges::for_each(comparison.queues, say_queue);
  if (!comparison.differences) {
    for (const auto& [name, count, first] : comparison.kinds) {
      say();
      say(toned(Tone::strong, fmt::format("{} x {}", fmt::group_digits(count), name)));
      say(fmt::format("  first at {} (#{})", zone.format(first.at), first.position));
      say_both(first);
    }
    return true;
  }
  if (!comparison.kinds.empty()) say();
  for (const Divergence& difference : *comparison.differences) {
    say(fmt::format("{} (#{})", zone.format(difference.at), difference.position));
    say_both(difference);
  }
  if (const auto& ends = comparison.endings; ends && (ends->recorded.party || ends->anew.party)) {
    say(fmt::format("In the end, at {}", zone.format(comparison.recorded.time())));
    say_both(*ends);
  }
  return true;
}

Exit replay_log(const Arguments& arguments) {
  return decides_again(arguments) ? print_answer<ask_redecide, say_comparison>(arguments)
                                  : print_answer<ask_replay, say_rebuilt>(arguments);
}

}  // namespace

Subcommand replay_command() {
  return {"replay", "Rebuild the state from the start, or decide every command again",
          question_parameters("replay"),
          "partylog replay parties --set offline_grace=5m --party 533", replay_log};
}

}  // namespace partylog::cli
