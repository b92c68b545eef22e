#include "cli/output/terminal.hpp"
#include "cli/writing.hpp"
#include "engine/simulation/simulator.hpp"
#include "log/json/json.hpp"
#include "replay/narration/wording.hpp"

namespace partylog::cli {
namespace {

Exit simulate(const Arguments& arguments) {
  constexpr std::int64_t most_players = 100'000'000;
  constexpr std::int64_t most_commands = 1'000'000'000;
  const std::int64_t players = arguments.number("--players", 1, most_players).value_or(100);
  const std::int64_t commands = arguments.number("--commands", 0, most_commands).value_or(10'000);
  const auto seed = static_cast<std::uint64_t>(arguments.number("--seed", 0).value_or(1));

  const std::unique_ptr<Pipeline> pipeline =
      open_writer(arguments, {.random = seeded_random(seed)});
  const View view{pipeline->state()};
  Simulator simulator{*pipeline->state(), players, seed};
  {
    constexpr std::int64_t batch = 4096;
    ProgressBar bar{"Simulating"};
    for (std::int64_t done = 0; done < commands; done += batch) {
      for (std::int64_t left = std::min(batch, commands - done); left > 0; --left)
        simulator.play(*pipeline);
      pipeline->flush();
      bar.show(done, commands);
    }
    pipeline->close();
  }

  const EngineStats stats = pipeline->stats();
  if (arguments.json()) {
    say(json_line({{"position", number(stats.durable)},
                   {"at", to_string(view.time())},
                   {"accepted", stats.accepted},
                   {"refused", stats.refused},
                   {"timers_fired", stats.timers_fired}}));
  } else {
    say(fmt::format("Played {} by {}; {} refused, and {} fired. The log ends at position {}, {}.",
                    counted(commands, "command"), counted(players, "player"),
                    fmt::group_digits(stats.refused), counted(stats.timers_fired, "timer"),
                    stats.durable, arguments.zone().format(view.time())));
  }
  return Exit::fine;
}

}  // namespace

Subcommand simulate_command() {
  return {"simulate",
          "Append traffic that looks like play, on a simulated clock",
          {log_parameter,
           {"--players", "N", "Named player1, player2 and so on; by default 100"},
           {"--commands", "N", "By default 10000"},
           {"--seed", "N", "The same seed gives the same commands; by default 1"}},
          "partylog simulate parties --players 500 --commands 100000 --seed 7",
          simulate};
}

}  // namespace partylog::cli
