#include "tests/bench/measure.hpp"

#include <cstdio>
#include <fstream>

#include <fmt/format.h>

namespace partylog::bench {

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

Playing Build::play(const std::filesystem::path& log, const std::filesystem::path& orders) const {
  const std::string answer = log.string() + ".played";
  run_program(fmt::format("'{}' '{}' '{}' > '{}'", driver, log.string(), orders.string(), answer));
  Playing measured{};
  std::ifstream{answer} >> measured.cpu_seconds >> measured.seconds;
  return measured;
}

Reopening Build::reopen(const std::filesystem::path& log) const {
  const std::string answer = log.string() + ".reopened";
  run_program(fmt::format("'{}' '{}' > '{}'", driver, log.string(), answer));
  Reopening measured{};
  std::ifstream{answer} >> measured.seconds >> measured.peak >> measured.resident;
  return measured;
}

double Build::apply(const std::filesystem::path& log, const std::filesystem::path& lines) const {
  run_program(fmt::format("'{}' init '{}' --at {} > /dev/null", program, log.string(),
                          to_string(first_moment)));
  return seconds_for([&] {
    run_program(fmt::format("'{}' apply '{}' '{}' --json > /dev/null", program, log.string(),
                            lines.string()));
  });
}

void write_apply_lines(Orders orders, const std::filesystem::path& path) {
  std::ofstream file{path};
  for (const Order& order : orders) {
    json::object line = request_json(order.request());
    line["at"] = as_json(order.at);
    file << json_line(line) << '\n';
  }
}

}  // namespace partylog::bench
