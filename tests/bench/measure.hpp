#pragma once

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "log/json/json.hpp"

namespace partylog::bench {

/// How large a run is.
struct Scale {
  int rounds;
  std::int64_t players;
  std::int64_t many_players;
  /// Commands in one round of the race at 1,024 in flight.
  std::int64_t round_commands;
  /// Commands in one run of `costs`.
  std::int64_t commands;
  std::int64_t long_log;
  int frames;
};

/// Where results go: ratios to one JSON object, and lines for people to standard error or output.
class Results {
 public:
  explicit Results(bool as_json) : as_json_(as_json) {}

  void note(const std::string& line) const;
  void record(std::string_view name, double value, const std::string& meaning);
  void finish() const;

 private:
  bool as_json_;
  json::object figures_;
};

double seconds_for(const auto& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double per_second(std::size_t count, const auto& work) {
  return static_cast<double>(count) / seconds_for(work);
}

/// Through the shell. Throws unless it exits with 0.
void run_program(const std::string& command);

double percentile(std::vector<double> samples, double share);
inline double median(std::vector<double> samples) { return percentile(std::move(samples), 0.5); }

double bytes_in(const std::filesystem::path& directory);

/// Of all threads, since the process began.
double cpu_seconds_used();

/// Of `partylog ARGUMENTS`, as a process. Throws unless it exits with 0.
double cpu_seconds_to_run(const std::string& arguments);

struct Reopening {
  double seconds;
  // Bytes that it added to the process.
  double peak;
  double resident;
};

/// Opens `log` in a new process, whose memory owes nothing to earlier work.
Reopening reopen(const std::filesystem::path& log);
/// What that process does: it prints the fields of a `Reopening`.
void print_reopening(const std::filesystem::path& log);

// Each takes an empty directory on the disk that is to be measured.
void count_the_costs(const Scale& scale, const std::filesystem::path& directory, Results& results);
void race_the_peers(const Scale& scale, const std::filesystem::path& directory, Results& results);
void read_a_long_log(const Scale& scale, const std::filesystem::path& directory, Results& results);
void crowd_the_engine(const Scale& scale, const std::filesystem::path& directory, Results& results);
void run_a_game_loop(const Scale& scale, const std::filesystem::path& directory, Results& results);
void load_the_server(const Scale& scale, const std::filesystem::path& directory, Results& results);
void load_the_sockets(const Scale& scale, const std::filesystem::path& directory, Results& results);
void load_a_cluster(const Scale& scale, const std::filesystem::path& directory, Results& results);
void time_the_console(const Scale& scale, const std::filesystem::path& directory, Results& results);
void keep_a_log_for_years(const Scale& scale, const std::filesystem::path& directory,
                          Results& results);
void time_the_finder(const Scale& scale, const std::filesystem::path& directory, Results& results);
void ask_about_players(const Scale& scale, const std::filesystem::path& directory,
                       Results& results);
void pass_over_a_log(const Scale& scale, const std::filesystem::path& directory, Results& results);
void search_the_names(const Scale& scale, const std::filesystem::path& directory, Results& results);
void time_the_matcher(const Scale& scale, const std::filesystem::path& directory, Results& results);
void time_the_bindings(const Scale& scale, const std::filesystem::path& directory,
                       Results& results);
void time_a_lobby(const Scale& scale, const std::filesystem::path& directory, Results& results);
void time_other_paths(const Scale& scale, const std::filesystem::path& directory, Results& results);

}  // namespace partylog::bench
