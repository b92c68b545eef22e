#include <iostream>

#include <CLI/CLI.hpp>

#include "tests/bench/measure.hpp"
#include "tests/support/files.hpp"

namespace partylog::bench {
namespace {

constexpr Scale full{.rounds = 5,
                     .players = 100'000,
                     .many_players = 1'000'000,
                     .round_commands = 200'000,
                     .commands = 1'500'000,
                     .long_log = 10'000'000,
                     .frames = 3600};
constexpr Scale quick{.rounds = 3,
                      .players = 100'000,
                      .many_players = 200'000,
                      .round_commands = 40'000,
                      .commands = 400'000,
                      .long_log = 1'000'000,
                      .frames = 1200};

int run(int count, char** words) {
  using Part = void (*)(const Scale&, const std::filesystem::path&, Results&);
  const std::vector<std::pair<std::string, Part>> parts{
      {"costs", count_the_costs},       {"peers", race_the_peers},
      {"speeds", time_other_paths},     {"log", read_a_long_log},
      {"crowd", crowd_the_engine},      {"frames", run_a_game_loop},
      {"server", load_the_server},      {"sockets", load_the_sockets},
      {"cluster", load_a_cluster},      {"finder", time_the_finder},
      {"years", keep_a_log_for_years},  {"console", time_the_console},
      {"matcher", time_the_matcher},    {"bindings", time_the_bindings},
      {"lobby", time_a_lobby},          {"names", search_the_names},
      {"questions", ask_about_players}, {"passes", pass_over_a_log}};
  CLI::App program{"Benchmarks of partylog. They write to TMPDIR, which should be on a real disk."};
  std::vector<std::string> chosen;
  program.add_option("parts", chosen, "By default all")->check(CLI::IsMember(parts));
  program.add_flag("--json")->description("Print one object of ratios");
  program.add_flag("--quick")->description(
      "Shorter rounds and smaller sizes, and by default only peers and speeds: under a minute");
  std::string log_to_reopen;
  program.add_option("--reopen", log_to_reopen, "Only time the opening of this log");
  CLI11_PARSE(program, count, words);
  if (!log_to_reopen.empty()) {
    print_reopening(log_to_reopen);
    return 0;
  }

  const bool is_quick = program.count("--quick") > 0;
  if (is_quick && chosen.empty()) chosen = {"peers", "speeds"};
  const Scale& scale = is_quick ? quick : full;
  Results results{program.count("--json") > 0};
  for (const auto& [name, part] : parts) {
    if (chosen.empty() || std::ranges::count(chosen, name) > 0)
      part(scale, test::Scratch{}.path(), results);
  }
  results.finish();
  return 0;
}

}  // namespace
}  // namespace partylog::bench

int main(int count, char** words) {
  try {
    return partylog::bench::run(count, words);
  } catch (const std::exception& error) {
    std::cerr << "partylog_bench: " << error.what() << '\n';
    return 1;
  }
}
