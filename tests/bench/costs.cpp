// What a command costs in CPU, memory and disk, with a request id and without.

#include "tests/bench/costs.hpp"

#include <fmt/format.h>
#include <malloc.h>

#include "tests/bench/contender.hpp"
#include "tests/bench/measure.hpp"

namespace partylog::bench {
namespace {

/// Returns the bytes that the log takes in memory, for each command.
double record_costs(Orders orders, const std::filesystem::path& log, Results& results) {
  const auto commands = static_cast<double>(orders.size());
  double rate = 0;
  const double cpu_seconds = cpu_seconds_for(
      [&] { rate = per_second(orders.size(), [&] { play_to_the_end(orders, log); }); });
  const std::string name = log.filename().string();
  results.record("cpu_" + name, 1e6 * cpu_seconds / commands,
                 fmt::format("µs a command, at {:.0f} a second", rate));
  results.record("disk_" + name, bytes_in(log) / commands, "bytes a command");
  const Reopening reopened = reopen(log);
  results.record("memory_" + name, reopened.resident / 1e6,
                 fmt::format("MB, reopened in {:.2f} s", reopened.seconds));
  return reopened.resident / commands;
}

}  // namespace

void play_to_the_end(Orders orders, const std::filesystem::path& log) {
  const auto partylog = open_partylog(log);
  std::int64_t accepted = 0;
  for_each_batch(orders, 1024, [&](Orders batch) { accepted += partylog->run(batch); });
  if (accepted != std::ssize(orders)) throw std::runtime_error("orders were refused");
}

double cpu_seconds_for(const std::function<void()>& work) {
  ::malloc_trim(0);
  const double before = cpu_seconds_used();
  work();
  return cpu_seconds_used() - before;
}

void RelativeCost::add(double cpu_seconds, double usual_cpu_seconds) {
  ratios_.push_back(cpu_seconds / usual_cpu_seconds);
  own_.push_back(1e6 * cpu_seconds / commands_);
  usual_.push_back(1e6 * usual_cpu_seconds / commands_);
}

void RelativeCost::record(std::string_view name, Results& results) const {
  const auto [least, most] = std::ranges::minmax(ratios_);
  results.record(name, median(ratios_),
                 fmt::format("times the CPU ({:.2f} to {:.2f}): {:.2f} µs a command against {:.2f}",
                             least, most, median(own_), median(usual_)));
}

void count_the_costs(const Scale& scale, const std::filesystem::path& directory, Results& results) {
  results.note(fmt::format("{} commands of {} players", scale.commands, scale.players));
  std::vector<Order> orders = Workload{scale.players}.take(scale.commands);
  const double with = record_costs(orders, directory / "with_ids", results);
  for (Order& order : orders) order.request_id.clear();
  const double without = record_costs(orders, directory / "without_ids", results);
  results.record("bytes_a_request_id", with - without, "resident");
}

}  // namespace partylog::bench
