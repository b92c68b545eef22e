// The parts that drive the program from outside.

#include <fstream>

#include <fmt/format.h>

#include "tests/bench/measure.hpp"

namespace partylog::bench {
namespace {

/// The script prints a figure a line.
void run_script(std::string_view name, const Scale& scale, const std::filesystem::path& directory,
                Results& results) {
  const std::filesystem::path figures = directory / "figures";
  run_program(fmt::format("PATH='{}':$PATH NODE_PATH=/usr/share/nodejs node '{}/{}' {} > '{}'",
                          std::filesystem::path{PARTYLOG_PROGRAM}.parent_path().string(),
                          PARTYLOG_BENCH_DIR, name, scale.rounds, figures.string()));
  std::ifstream lines{figures};
  for (std::string line; std::getline(lines, line);) {
    const json::value figure = json::parse(line);
    results.record(figure.at("name").as_string(), figure.at("value").to_number<double>(),
                   json::value_to<std::string>(figure.at("meaning")));
  }
}

}  // namespace

void load_the_server(const Scale& scale, const std::filesystem::path& directory, Results& results) {
  results.note("The server, at 1 and 256 connections");
  run_script("server.js", scale, directory, results);
}

void load_the_sockets(const Scale& scale, const std::filesystem::path& directory,
                      Results& results) {
  results.note("The native socket, with 10,000 players");
  run_script("sockets.js", scale, directory, results);
}

void load_a_cluster(const Scale& scale, const std::filesystem::path& directory, Results& results) {
  results.note("Three nodes on PostgreSQL");
  run_script("cluster.js", scale, directory, results);
}

void time_the_console(const Scale& scale, const std::filesystem::path& directory,
                      Results& results) {
  results.note("The console, on a lobby of 100,000 players");
  run_script("console.js", scale, directory, results);
}

}  // namespace partylog::bench
