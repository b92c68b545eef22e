// Compares this version with the first release, which `./dev bench` builds beside it.

#include <fstream>

#include <fmt/format.h>

#include "tests/bench/measure.hpp"
#include "tests/bench/workload.hpp"

namespace partylog::bench {
namespace {

namespace fs = std::filesystem;

constexpr Build baseline{PARTYLOG_BASELINE_DIR "/partylog_driver",
                         PARTYLOG_BASELINE_DIR "/partylog/partylog"};

struct Costs {
  double cpu_microseconds;
  double rate;
  double disk_bytes;
  Reopening reopening;
};

Costs costs_of(const Build& build, const fs::path& orders, std::size_t count) {
  const fs::path log = orders.parent_path() / "log";
  const auto commands = static_cast<double>(count);
  const auto [cpu_seconds, seconds] = build.play(log, orders);
  const Costs costs{1e6 * cpu_seconds / commands, commands / seconds, bytes_in(log) / commands,
                    build.reopen(log)};
  remove_all(log);
  return costs;
}

Costs compare_engines(Orders orders, const fs::path& directory, const std::string& suffix,
                      Results& results) {
  const fs::path path = directory / "orders";
  {
    std::ofstream file{path};
    for (const Order& order : orders) file << order;
  }
  const Costs now = costs_of(current, path, orders.size());
  const Costs then = costs_of(baseline, path, orders.size());
  results.record("cpu_" + suffix, now.cpu_microseconds / then.cpu_microseconds,
                 fmt::format("of the baseline's: {:.1f} against {:.1f} µs a command, at {:.0f} "
                             "against {:.0f} a second",
                             now.cpu_microseconds, then.cpu_microseconds, now.rate, then.rate));
  results.record("memory_" + suffix, now.reopening.resident / then.reopening.resident,
                 fmt::format("of the baseline's: {:.0f} against {:.0f} MB, reopened in {:.2f} "
                             "against {:.2f} s",
                             now.reopening.resident / 1e6, then.reopening.resident / 1e6,
                             now.reopening.seconds, then.reopening.seconds));
  results.record("disk_" + suffix, now.disk_bytes,
                 fmt::format("bytes a command, against {:.0f}", then.disk_bytes));
  return now;
}

void compare_apply(Orders orders, const fs::path& directory, Results& results) {
  write_apply_lines(orders, directory / "lines");
  const double now = current.apply(directory / "now", directory / "lines");
  const double then = baseline.apply(directory / "then", directory / "lines");
  const auto lines = static_cast<double>(orders.size());
  results.record("apply_vs_baseline", then / now,
                 fmt::format("times the baseline's rate: {:.0f} against {:.0f} lines a second",
                             lines / now, lines / then));
}

}  // namespace

void race_the_baseline(const Scale& scale, const fs::path& directory, Results& results) {
  results.note(fmt::format("{} commands of {} players, against the baseline", scale.commands,
                           scale.players));
  std::vector<Order> orders = Workload{scale.players}.take(scale.commands);
  compare_apply(Orders{orders}.first(orders.size() / 3), directory, results);
  const Costs with = compare_engines(orders, directory, "with_ids", results);
  for (Order& order : orders) order.request_id.clear();
  const Costs without = compare_engines(orders, directory, "without_ids", results);
  results.record(
      "bytes_a_request_id",
      (with.reopening.resident - without.reopening.resident) / static_cast<double>(orders.size()),
      "resident");
}

}  // namespace partylog::bench
