// What the reading subcommands cost, each as a process of its own.

#include <map>

#include <fmt/format.h>

#include <partylog/engine/configuration.hpp>
#include <partylog/engine/engine.hpp>
#include <partylog/replay/reader.hpp>

#include "tests/bench/measure.hpp"
#include "tests/bench/workload.hpp"

namespace partylog::bench {
namespace {

/// CPU seconds, by the name of the question.
using Timings = std::map<std::string, double>;

std::string simulated_lobby(const std::filesystem::path& directory, std::int64_t players,
                            std::int64_t commands) {
  std::string log = (directory / "lobby").string();
  cpu_seconds_to_run(fmt::format("init '{}' --preset lobby", log));
  cpu_seconds_to_run(
      fmt::format("simulate '{}' --players {} --commands {}", log, players, commands));
  return log;
}

/// With no window. The party and the moment are from the middle of the player's own history.
void add_timings(Timings& timings, const std::string& log, const PlayerId& player) {
  const std::vector<Teammate> mates = Reader::open(log).teammates({player}).items;
  const auto time = [&](const char* name, const std::string& arguments) {
    timings[name] += cpu_seconds_to_run(fmt::format("{} '{}'", arguments, log));
  };
  const Teammate& middle = mates.at(mates.size() / 2);
  for (const char* name : {"history", "why", "report", "extract", "timeline", "teammates"})
    time(name, fmt::format("{} --player {}", name, player.str()));
  time("show_at", fmt::format("show --player {} --at {}", player.str(), to_string(middle.from)));
  time("rules", fmt::format("rules --at {}", to_string(middle.from)));
  time("party_history", fmt::format("history --json --party {}", number(middle.party)));
  time("party_states", fmt::format("history --json --states --party {}", number(middle.party)));
}

/// Ann and Bob have the same story in every such log, spread over its whole length.
std::string log_with_story(const std::filesystem::path& directory, std::int64_t players,
                           std::int64_t commands) {
  const std::vector<Request> scene{{"ann", Connect{.name = "Ann"}},
                                   {"bob", Connect{.name = "Bob"}},
                                   {"ann", Invite{"bob"}},
                                   {"bob", Accept{.from = "ann"}},
                                   {"bob", Kick{"ann"}},
                                   {"ann", Kick{"bob"}},
                                   {"bob", Leave{}},
                                   {"ann", Disconnect{}}};
  constexpr std::int64_t steps = 64;
  const std::filesystem::path log = directory / fmt::format("{}-{}", players, commands);
  Time now = first_moment;
  Engine engine = Engine::open(log, {.rules = with_changes(Rules::casual(), {{"invite_ttl", "1h"}}),
                                     .clock = [&] { return now; }});
  Workload workload{players};
  for (std::size_t step = 0; step < steps; ++step) {
    for_each_batch(workload.take(commands / steps), 1024, [&](Orders batch) {
      for (const Order& order : batch) {
        now = order.at;
        if (!engine.submit(order.request())) throw std::runtime_error("the backlog is full");
      }
      engine.flush();
    });
    engine.execute(scene[step % scene.size()]);
  }
  engine.close();
  return log.string();
}

}  // namespace

void ask_about_players(const Scale& scale, const std::filesystem::path& directory,
                       Results& results) {
  const std::int64_t players = scale.many_players / 10;
  const std::string log = simulated_lobby(directory, players, 30 * players);
  results.note(fmt::format("Questions about a lobby of {} players, in CPU time", players));
  const int samples = 8 * scale.rounds;
  Timings timings;
  for (int sample = 1; sample <= samples; ++sample)
    add_timings(timings, log, fmt::format("player{}", players * sample / (samples + 1)));
  for (const auto& [name, seconds] : timings) {
    if (name.ends_with("history")) continue;
    const double history = timings.at(name == "party_states" ? "party_history" : "history");
    results.record(name + "_vs_history", seconds / history,
                   fmt::format("times `history`: a mean of {:.0f} ms against {:.0f} ms",
                               1000 * seconds / samples, 1000 * history / samples));
  }

  const int rounds = 8 * scale.rounds;
  const std::int64_t commands = scale.long_log / 10;
  const std::array logs{log_with_story(directory, players / 10, commands),
                        log_with_story(directory, players, commands),
                        log_with_story(directory, players / 10, 10 * commands)};
  std::array<Timings, logs.size()> stories;
  // In turn, so that a change in the machine's speed bears on all alike.
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t index = 0; index < logs.size(); ++index)
      add_timings(stories.at(index), logs.at(index), "bob");
  }
  const Timings& small = stories[0];
  const auto compare = [&](const char* growth, const Timings& large) {
    for (const auto& [name, seconds] : large) {
      results.record(fmt::format("{}_with_10x_{}", name, growth), seconds / small.at(name),
                     fmt::format("times the same story in a small log: {:.0f} ms against {:.0f} ms",
                                 1000 * seconds / rounds, 1000 * small.at(name) / rounds));
    }
  };
  compare("players", stories[1]);
  compare("log", stories[2]);
}

void pass_over_a_log(const Scale& scale, const std::filesystem::path& directory, Results& results) {
  const std::int64_t commands = scale.long_log / 10;
  const std::string log = simulated_lobby(directory, commands / 10, commands);
  results.note(fmt::format("Passes over {} commits of a lobby, in CPU time", commands));
  const auto time = [&](const char* subcommand, const std::string& more = {}) {
    return cpu_seconds_to_run(fmt::format("{} '{}' {}", subcommand, log, more));
  };
  const std::string copy = log + ".copy";
  std::map<std::string, std::vector<double>> samples;
  for (int round = 0; round < scale.rounds; ++round) {
    for (const char* name : {"history", "replay", "verify"}) samples[name].push_back(time(name));
    samples["json"].push_back(time("history", "--json"));
    samples["backup"].push_back(time("backup", fmt::format("'{}'", copy)));
    std::filesystem::remove_all(copy);
    samples["export"].push_back(time("export", fmt::format("> '{}.jsonl'", log)));
    samples["import"].push_back(
        cpu_seconds_to_run(fmt::format("import '{}' '{}.jsonl'", copy, log)));
    std::filesystem::remove_all(copy);
  }
  const auto compare = [&](const char* pass, const char* baseline) {
    const double seconds = median(samples.at(pass));
    const double against = median(samples.at(baseline));
    results.record(fmt::format("{}_vs_{}", pass, baseline), seconds / against,
                   fmt::format("times: {:.1f} s against {:.1f} s", seconds, against));
  };
  compare("history", "json");
  compare("verify", "replay");
  compare("backup", "replay");
  compare("import", "export");
}

}  // namespace partylog::bench
