#include "tests/bench/measure.hpp"

#include <cstdio>
#include <fstream>

#include <fmt/format.h>

#include <partylog/engine/engine.hpp>

#include "tests/support/files.hpp"

namespace partylog::bench {
namespace {

double memory_status(const std::string& field) {
  const std::string status = test::read_file("/proc/self/status");
  return 1024 * std::stod(status.substr(status.find(field) + field.size()));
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

Reopening reopen_elsewhere(const std::filesystem::path& log) {
  const std::string answer = log.string() + ".reopened";
  run_program(fmt::format("'{}' --reopen '{}' > '{}'",
                          std::filesystem::read_symlink("/proc/self/exe").string(), log.string(),
                          answer));
  Reopening measured{};
  std::ifstream{answer} >> measured.seconds >> measured.peak >> measured.resident;
  return measured;
}

void reopen_and_print(const std::filesystem::path& log) {
  const double before = memory_status("VmRSS:");
  std::optional<Engine> engine;
  const double seconds = seconds_for([&] { engine = Engine::open(log, {.resume = false}); });
  fmt::print("{} {} {}\n", seconds, memory_status("VmHWM:") - before,
             memory_status("VmRSS:") - before);
}

}  // namespace partylog::bench
