#include <ctime>
#include <thread>

#include <fmt/format.h>

#include <partylog/engine/engine.hpp>

#include "log/store/opening.hpp"
#include "projections/snapshot/rebuild.hpp"
#include "tests/bench/measure.hpp"
#include "tests/bench/workload.hpp"

namespace partylog::bench {
namespace {

using namespace std::chrono_literals;

constexpr auto frame = std::chrono::nanoseconds{1s} / 60;
constexpr auto tick_budget = 2ms;

double thread_seconds_for(const auto& work) {
  const auto used = [] {
    timespec time{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds{time.tv_sec} + std::chrono::nanoseconds{time.tv_nsec};
  };
  const auto before = used();
  work();
  return std::chrono::duration<double>{used() - before}.count();
}

void record_frames(std::string_view name, std::string_view what, const std::vector<double>& seconds,
                   Results& results) {
  results.record(
      name, 1000 * percentile(seconds, 0.999),
      fmt::format("ms of {}; p50 {:.2f}, p99 {:.2f}, longest {:.2f}", what, 1000 * median(seconds),
                  1000 * percentile(seconds, 0.99), 1000 * std::ranges::max(seconds)));
}

void submit(Engine& engine, Request request) {
  if (!engine.submit(std::move(request))) throw std::runtime_error("the backlog is full");
}

/// Seats `count` more players in pairs, and drops them all with a grace that ends at one moment.
void strand(Engine& engine, std::int64_t count, Duration grace) {
  const auto stranded = [](std::int64_t index) { return player_id(-1 - index); };
  engine.execute(SetRules{{{"offline_grace", to_string(grace)}}});
  for (std::int64_t index = 0; index < count; index += 2) {
    const std::array pair{stranded(index), stranded(index + 1)};
    for (const std::string& player : pair) submit(engine, {player, Connect{}});
    submit(engine, {pair[0], Invite{pair[1]}});
    submit(engine, {pair[1], Accept{.from = pair[0]}});
    for (const std::string& player : pair) submit(engine, {player, Disconnect{}});
    if (index % 1024 == 0) engine.flush();
  }
  engine.execute(SetRules{{{"offline_grace", "0s"}}});
}

}  // namespace

void run_a_game_loop(const Scale& scale, const std::filesystem::path& directory, Results& results) {
  Time now = first_moment;
  const Options options{.rules = Rules::casual(), .resume = false, .clock = [&] { return now; }};
  Workload workload{scale.players};
  const std::shared_ptr<Log> log = open_log(directory / "log", Access::create);
  Engine engine = Engine::open(log, options);
  const auto has_snapshot_between = [&](Position after, Position before) {
    return std::ranges::any_of(snapshots_of(*log), [&](const SnapshotFile& file) {
      return after < file.position && file.position < before;
    });
  };
  // Start so long after a snapshot that stranding brings the next one near.
  while (!has_snapshot_between(Position{2 * scale.players},
                               engine.cursor().position - 3 * scale.players)) {
    for (const Order& order : workload.take(1024)) {
      now = order.at;
      submit(engine, order.request());
    }
    engine.flush();
  }
  strand(engine, scale.players, std::chrono::floor<Duration>(frame * scale.frames / 10));
  const Position first = engine.cursor().position;

  std::int64_t pushes = 0;
  engine.on_push([&](const Push& /*push*/) { ++pushes; });
  std::vector<double> work;
  std::vector<double> cpu;
  std::vector<Request> arrived;
  Duration longest_wait{};
  const std::vector<Order> orders = workload.take(10'000 * scale.frames / 60);
  auto next_frame = std::chrono::steady_clock::now();
  for (std::size_t next = 0; std::ssize(work) < scale.frames;
       std::this_thread::sleep_until(next_frame += frame)) {
    const std::size_t end =
        orders.size() * (work.size() + 1) / static_cast<std::size_t>(scale.frames);
    now = orders[end - 1].at;
    to_requests(Orders{orders}.subspan(next, end - next), arrived);
    next = end;
    const auto note_wait = [&longest_wait, &now, sent = now](const Result& /*result*/) {
      longest_wait = std::max(longest_wait, now - sent);
    };
    work.push_back(seconds_for([&] {
      double ticking = 0;
      const double all = thread_seconds_for([&] {
        if (engine.submit_batch(arrived, note_wait) < arrived.size())
          throw std::runtime_error("the backlog is full");
        ticking = thread_seconds_for([&] { engine.tick(tick_budget); });
        engine.poll();
      });
      cpu.push_back(all - std::min(ticking, std::chrono::duration<double>{tick_budget}.count()));
    }));
  }

  results.note(fmt::format("{} frames at 60 Hz, with {} timers and {} pushes", scale.frames,
                           engine.stats().timers_fired, pushes));
  record_frames("frame_cpu_p999", "the host thread's CPU beyond the budget", cpu, results);
  record_frames("frame_wall_p999", "wall time, with the budget", work, results);
  results.record("frame_share_p999",
                 percentile(work, 0.999) / std::chrono::duration<double>{frame}.count(),
                 "of a frame, in wall time");
  results.record("longest_wait", std::chrono::duration<double>{longest_wait}.count(),
                 "seconds for a result");
  if (engine.stats().timers_fired < scale.players)
    throw std::runtime_error("the graces did not all end within the run");
  engine.close();
  if (!has_snapshot_between(first, engine.cursor().position))
    throw std::runtime_error("no snapshot began within the run");
}

}  // namespace partylog::bench
