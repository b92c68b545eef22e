// A log that grows a hundredfold with the same players: what questions, erasure and retention cost.

#include <fstream>
#include <map>
#include <thread>

#include <fmt/format.h>

#include <partylog/engine/configuration.hpp>
#include <partylog/engine/engine.hpp>
#include <partylog/replay/past.hpp>

#include "log/store/rocks/rocks_log.hpp"
#include "projections/index/layout.hpp"
#include "projections/maintenance.hpp"
#include "tests/bench/measure.hpp"
#include "tests/bench/workload.hpp"

namespace partylog::bench {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t regulars = 20'000;
constexpr std::int64_t erased_players = 200;

/// An engine that plays orders at their own times. Players connect with a name.
class Host {
 public:
  explicit Host(const std::filesystem::path& log, const MaintenancePlan& plan = {})
      : engine_(Engine::open(open_rocks_log(log, Access::write_or_create),
                             // Opening replays one window, so it must be full in the short log too.
                             {.rules = with_changes(Rules::casual(), {{"request_window", "10s"}}),
                              .resume = false,
                              .clock = [this] { return now_; }},
                             plan)) {}

  static std::string name_of(const std::string& id) { return "Name " + id.substr(0, 8); }

  Engine& engine() { return engine_; }

  void submit(const Order& order, Engine::Done done = {}) {
    now_ = order.at;
    Request request = order.request();
    if (order.verb == Verb::connect) request.command = Connect{.name = name_of(order.actor)};
    if (!engine_.submit(std::move(request), std::move(done), {}))
      throw std::runtime_error("the backlog is full");
  }

  void play(Orders orders) {
    for_each_batch(orders, 1024, [&](Orders batch) {
      for (const Order& order : batch) submit(order);
      engine_.flush();
    });
  }

 private:
  Time now_ = first_moment;
  Engine engine_;
};

struct Cost {
  double cpu_seconds = 0;
  double peak_bytes = 0;
};

/// The mean CPU time and the highest peak of running each of `commands` as a process.
Cost cost_of(const std::vector<std::string>& commands, const std::filesystem::path& scratch) {
  {
    std::ofstream script{scratch / "script"};
    for (const std::string& command : commands)
      script << fmt::format("'{}' {}\n", PARTYLOG_PROGRAM, command);
  }
  run_program(fmt::format(
      "cd '{}' && /usr/bin/time -o cost -f '%U %S %M' sh -e script > /dev/null < /dev/null",
      scratch.string()));
  double user = 0;
  double system = 0;
  double kibibytes = 0;
  std::ifstream{scratch / "cost"} >> user >> system >> kibibytes;
  return {(user + system) / static_cast<double>(commands.size()), kibibytes * 1024};
}

/// Of the log in `directory`.
std::map<std::string, Cost> cost_of_questions(const std::filesystem::path& directory) {
  constexpr int samples = 40;
  std::map<std::string, std::vector<std::string>> questions;
  for (int sample = 1; sample <= samples; ++sample) {
    const std::string id = player_id(regulars * sample / (samples + 1));
    questions["by_name"].push_back(fmt::format("players log '{}'", Host::name_of(id)));
    questions["mistyped_id"].push_back(fmt::format("why log --player {}x", id));
    if (sample % 4 == 0) questions["reopen"].emplace_back("apply log");
    if (sample % 8 == 0) questions["stats"].emplace_back("stats log");
  }
  std::map<std::string, Cost> costs;
  for (const auto& [name, commands] : questions) costs[name] = cost_of(commands, directory);
  return costs;
}

std::vector<PlayerId> some_players(std::int64_t count) {
  std::vector<PlayerId> players;
  while (std::ssize(players) < count)
    players.emplace_back(player_id(std::ssize(players) * regulars / count));
  return players;
}

std::filesystem::path copy_of_log(const std::filesystem::path& directory) {
  remove_all(directory / "copy");
  copy(directory / "log", directory / "copy", std::filesystem::copy_options::recursive);
  run_program("sync");
  return directory / "copy";
}

double seconds_to_erase(const std::filesystem::path& directory, std::int64_t count) {
  Host host{copy_of_log(directory)};
  return seconds_for([&] { host.engine().erase_and_wait(some_players(count)); });
}

/// Plays ten orders each millisecond until `is_done`, and returns the longest wait in seconds, from
/// when an order was due to its answer. The orders are added to `played`.
double longest_wait(Host& host, Workload& workload, std::vector<Order>& played,
                    const std::function<bool()>& is_done) {
  using Clock = std::chrono::steady_clock;
  Clock::duration longest{};
  std::size_t answered = played.size();
  for (Clock::time_point due = Clock::now(); !is_done();
       std::this_thread::sleep_until(due += 1ms)) {
    for (const Order& order : workload.take(10)) {
      host.submit(played.emplace_back(order), [&, due](const Result& /*result*/) {
        longest = std::max(longest, Clock::now() - due);
        ++answered;
      });
    }
    host.engine().poll();
  }
  host.engine().flush();
  if (answered != played.size()) throw std::runtime_error("a command was lost");
  return std::chrono::duration<double>(longest).count();
}

/// Works on copies. Returns the orders that it has taken from `workload`.
std::vector<Order> time_upkeep(const std::filesystem::path& directory, Workload& workload,
                               Results& results) {
  const double one = seconds_to_erase(directory, 1);
  const double many = seconds_to_erase(directory, erased_players);
  results.record("erase_200_vs_1", many / one,
                 fmt::format("times the time of one: {:.1f} s against {:.1f} s", many, one));

  // Growing it would stall the loop.
  std::vector<Order> played;
  played.reserve(std::size_t{1} << 22);
  const std::filesystem::path log = copy_of_log(directory);
  const Extent extent = extent_of(*read_log(log));
  const auto record = [&](const char* name, Host& host, const std::function<bool()>& is_done) {
    double wait = 0;
    const double seconds =
        seconds_for([&] { wait = longest_wait(host, workload, played, is_done); });
    results.record(
        name, wait / 0.1,
        fmt::format("of 100 ms: the longest wait in {:.1f} s at 10,000 commands a second",
                    seconds));
  };
  {
    Host host{log};
    const auto calm_until = std::chrono::steady_clock::now() + 20s;
    record("wait_without_upkeep", host,
           [&] { return std::chrono::steady_clock::now() > calm_until; });
    bool is_erased = false;
    host.engine().erase(some_players(erased_players),
                        [&](const ErasureReceipt& /*receipt*/) { is_erased = true; }, {});
    record("wait_while_erasing", host, [&] { return is_erased; });
  }
  Host host{log};
  const Time middle = extent.first_at + (extent.last_at - extent.first_at) / 2;
  std::exception_ptr failure;
  host.engine().prune(middle, [&](const Pruning& /*pruning*/, const std::exception_ptr& thrown) {
    failure = thrown;
  });
  const auto until = std::chrono::steady_clock::now() + 20s;
  record("wait_while_pruning", host, [&] { return std::chrono::steady_clock::now() > until; });
  host.engine().close();
  if (failure) std::rethrow_exception(failure);
  if (extent_of(*read_log(log)).first_at < middle) throw std::runtime_error("nothing was pruned");
  return played;
}

void time_the_index(const Scale& scale, const std::filesystem::path& directory, Results& results) {
  const std::vector<Order> orders = Workload{regulars}.take(scale.commands);
  std::vector<double> ratios;
  for (int round = 0; round < scale.rounds; ++round) {
    const auto seconds = [&](bool has_index) {
      remove_all(directory / "copy");
      Host host{directory / "copy", {.has_index = has_index}};
      return seconds_for([&] {
        host.play(orders);
        host.engine().close();
      });
    };
    const double without = seconds(false);
    ratios.push_back(without / seconds(true));
  }
  results.record("writes_with_index", median(ratios), "of the throughput without one");
}

/// Plays on to the middle of the index segment that follows `commits`. A search reads the commits
/// after the last segment from the log, so every size gets the mean number of those.
void grow(const std::filesystem::path& log, Workload& workload, std::int64_t commits) {
  const IndexShape shape;
  const Position end = shape.before_segment(shape.segment_of(Position{commits}) + 1) +
                       number(shape.before_segment(1)) / 2;
  Host host{log};
  const auto left = [&] { return number(end) - number(host.engine().cursor().position); };
  while (left() > 0) host.play(workload.take(std::min<std::int64_t>(16'000, left() / 2 + 1)));
  host.engine().close();
}

std::string size_name(std::int64_t commits) {
  return fmt::format("{:g}m", static_cast<double>(commits) / 1e6);
}

}  // namespace

void keep_a_log_for_years(const Scale& scale, const std::filesystem::path& directory,
                          Results& results) {
  time_the_index(scale, directory, results);
  const std::array sizes{scale.long_log / 10, scale.long_log, scale.long_log * 10};
  Workload workload{regulars};
  for (const std::int64_t commits : sizes) {
    grow(directory / "log", workload, commits);
    const std::filesystem::path kept = directory / size_name(commits);
    create_directory(kept);
    if (commits == sizes.back()) {
      rename(directory / "log", kept / "log");
    } else {
      rename(copy_of_log(directory), kept / "log");
    }
    if (commits != scale.long_log) continue;
    const std::vector<Order> played = time_upkeep(directory, workload, results);
    Host{directory / "log"}.play(played);
  }

  std::map<std::string, Cost> shortest;
  for (const std::int64_t commits : sizes) {
    const std::string size = size_name(commits);
    const std::filesystem::path kept = directory / size;
    const auto per_commit = [&](const char* part) {
      return bytes_in(kept / part) / static_cast<double>(commits);
    };
    results.record("index_bytes_" + size, per_commit("log/derived/search-0"),
                   fmt::format("a commit, beside {:.1f} of commits and {:.1f} of snapshots",
                               per_commit("log/commits"),
                               per_commit("log/derived") - per_commit("log/derived/search-0")));

    std::map<std::string, Cost> costs = cost_of_questions(kept);
    const double replay = cost_of({"replay log"}, kept).cpu_seconds;
    const double stats = costs.extract("stats").mapped().cpu_seconds;
    results.record("stats_vs_replay_" + size, replay / stats,
                   fmt::format("times less CPU than a replay: {:.0f} ms against {:.1f} s",
                               1000 * stats, replay));
    if (shortest.empty()) shortest = costs;
    for (const auto& [name, cost] : costs) {
      results.record(
          fmt::format("{}_cpu_{}", name, size), cost.cpu_seconds / shortest[name].cpu_seconds,
          fmt::format("of that on the shortest log: {:.0f} ms", 1000 * cost.cpu_seconds));
      results.record(fmt::format("{}_memory_{}", name, size),
                     cost.peak_bytes / shortest[name].peak_bytes,
                     fmt::format("of that on the shortest log: {:.0f} MB", cost.peak_bytes / 1e6));
    }
  }
}

}  // namespace partylog::bench
