#include "tests/bench/measure.hpp"

#include <cstdio>
#include <ctime>
#include <fstream>
#include <thread>

#include <fmt/format.h>
#include <sys/resource.h>

#include <partylog/engine/engine.hpp>

namespace partylog::bench {
namespace {

double memory_status(const std::string& field) {
  std::ifstream status{"/proc/self/status"};
  for (std::string word; status >> word && word != field;) {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return 1024 * kibibytes;
}

}  // namespace

void Results::note(const std::string& line) const {
  std::FILE* out = as_json_ ? stderr : stdout;
  fmt::print(out, "{}\n", line);
  if (std::fflush(out) != 0) throw std::runtime_error("cannot write the results");
}

void Results::record(std::string_view name, double value, const std::string& meaning) {
  figures_[name] = value;
  note(fmt::format("  {:<26}{:>9.3f}  {}", name, value, meaning));
}

void Results::finish() const {
  if (as_json_) fmt::print("{}\n", json::serialize(figures_));
}

double percentile(std::vector<double> samples, double share) {
  std::ranges::sort(samples);
  return samples.at(static_cast<std::size_t>(share * static_cast<double>(samples.size())));
}

void run_program(const std::string& command) {
  // NOLINTNEXTLINE(bugprone-command-processor,cert-env33-c): our own programs and paths.
  if (std::system(command.c_str()) != 0) throw std::runtime_error("this failed: " + command);
}

double bytes_in(const std::filesystem::path& directory) {
  std::uintmax_t bytes = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator{directory})
    bytes += entry.is_regular_file() ? entry.file_size() : 0;
  return static_cast<double>(bytes);
}

double cpu_seconds_used() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

double cpu_seconds_to_run(const std::string& arguments) {
  const auto used = [] {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
  };
  const double before = used();
  run_program(fmt::format("exec > /dev/null 2>&1 '{}' {}", PARTYLOG_PROGRAM, arguments));
  return used() - before;
}

Reopening reopen(const std::filesystem::path& log) {
  const std::string answer = log.string() + ".reopened";
  run_program(fmt::format("'{}' --reopen '{}' > '{}'",
                          std::filesystem::read_symlink("/proc/self/exe").string(), log.string(),
                          answer));
  Reopening measured{};
  std::ifstream{answer} >> measured.seconds >> measured.peak >> measured.resident;
  return measured;
}

void print_reopening(const std::filesystem::path& log) {
  const double before = memory_status("VmRSS:");
  const auto start = std::chrono::steady_clock::now();
  const Engine engine = Engine::open(log, {.resume = false});
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  // It has settled once a whole second passes in which no thread works.
  for (double worked = 1; worked > 0.005;) {
    const double cpu_before = cpu_seconds_used();
    std::this_thread::sleep_for(std::chrono::seconds{1});
    worked = cpu_seconds_used() - cpu_before;
  }
  fmt::print("{} {} {}\n", took.count(), memory_status("VmHWM:") - before,
             memory_status("VmRSS:") - before);
}

}  // namespace partylog::bench
