#include <thread>

#include <fmt/format.h>

#include <partylog/engine/engine.hpp>

#include "log/store/store.hpp"
#include "projections/snapshot/rebuild.hpp"
#include "tests/bench/measure.hpp"
#include "tests/bench/workload.hpp"

namespace partylog::bench {
namespace {

using namespace std::chrono_literals;

constexpr auto frame = std::chrono::nanoseconds{1s} / 60;

void submit(Engine& engine, Request request) {
  if (!engine.submit(std::move(request))) throw std::runtime_error("the backlog is full");
}

/// Seats `count` more players in pairs, and drops them all with a grace that ends at one moment.
void strand(Engine& engine, std::int64_t count, Duration grace) {
  const auto stranded = [](std::int64_t index) { return "stranded" + std::to_string(index); };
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
  const Options options{.resume = false, .clock = [&] { return now; }};
  Workload workload{scale.players};
  Engine engine = Engine::open(directory / "log", options);
  for (const Order& order : workload.take(3 * scale.players)) {
    now = order.at;
    submit(engine, order.request());
    if (engine.stats().backlog > 1024) engine.flush();
  }
  strand(engine, scale.players, std::chrono::floor<Duration>(frame * scale.frames / 10));
  engine.close();
  engine = Engine::open(directory / "log", options);
  const std::size_t snapshots = snapshots_of(*read_log(directory / "log")).size();

  std::int64_t pushes = 0;
  engine.on_push([&](const Push& /*push*/) { ++pushes; });
  std::vector<double> work;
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
    work.push_back(seconds_for([&] {
      const auto note_wait = [&, sent = now](const Result& /*result*/) {
        longest_wait = std::max(longest_wait, now - sent);
      };
      if (engine.submit_batch(arrived, note_wait) < arrived.size())
        throw std::runtime_error("the backlog is full");
      engine.tick(500us);
      engine.poll();
    }));
  }

  results.note(fmt::format(
      "{} frames at 60 Hz, with {} timers, {} pushes and {} snapshots; the longest wait for a "
      "result was {} ms",
      scale.frames, engine.stats().timers_fired, pushes,
      snapshots_of(*read_log(directory / "log")).size() - snapshots, longest_wait.count()));
  const double worst = percentile(work, 0.999);
  results.record(
      "frame_share_p999", worst / std::chrono::duration<double>{frame}.count(),
      fmt::format("of a frame: {:.2f} ms; p50 {:.2f} ms, p99 {:.2f} ms, longest {:.2f} ms",
                  1000 * worst, 1000 * median(work), 1000 * percentile(work, 0.99),
                  1000 * std::ranges::max(work)));
  if (engine.stats().timers_fired < scale.players)
    throw std::runtime_error("the graces did not all end within the run");
}

}  // namespace partylog::bench
