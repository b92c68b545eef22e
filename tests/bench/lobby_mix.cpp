// What a command of the simulated `lobby` costs, against one of the benchmarks' own workload.

#include <fmt/format.h>

#include <partylog/engine/engine.hpp>

#include "engine/simulation/simulator.hpp"
#include "log/describe/describe.hpp"
#include "tests/bench/costs.hpp"
#include "tests/bench/measure.hpp"
#include "tests/bench/workload.hpp"
#include "tests/support/files.hpp"

namespace partylog::bench {
namespace {

/// The same in every run, so that the codes and tokens in recorded moves stay good. The hooks say
/// yes as often as the simulator's facts, which a batch cannot carry.
Options lobby_options(std::function<Time()> clock) {
  const auto percentile_of = [](const PlayerId& from, const PlayerId& to) {
    return (cached_hash(from) ^ cached_hash(to)) % 100;
  };
  return {.rules = Rules::lobby(),
          .hooks = {.veto = [=](const auto& from,
                                const auto& to) { return percentile_of(from, to) == 99; },
                    .friends = [=](const auto& from,
                                   const auto& to) { return percentile_of(from, to) < 95; }},
          .clock = std::move(clock),
          .random = seeded_random(1)};
}

struct Recording {
  std::vector<Move> moves;
  EngineStats stats;
};

Recording record_a_lobby(const Scale& scale) {
  Engine engine = Engine::open(memory_log(), lobby_options([] { return first_moment; }));
  Simulator simulator{engine.state(), scale.players, 1};
  Recording recording;
  for (std::int64_t index = 0; index < scale.commands; ++index) {
    Move& move = recording.moves.emplace_back(simulator.next());
    move.request.request_id = player_id(index);
    simulator.saw(engine.decide(move.request, {}, move.at));
    if (index % 1024 == 0) engine.flush();
  }
  recording.stats = engine.stats();
  return recording;
}

/// From opening a new log to closing it.
void play_again(const Recording& recording, const std::filesystem::path& log) {
  std::span<const Move> untimed;
  Engine engine = Engine::open(log, lobby_options([&] {
                                 return untimed.empty()
                                            ? first_moment
                                            : std::exchange(untimed, untimed.subspan(1)).front().at;
                               }));
  engine.on_push([](const Push& /*push*/) {});
  std::int64_t accepted = 0;
  const auto count = [&](const Result& result) { accepted += result ? 1 : 0; };
  std::vector<Request> requests;
  for (std::span rest{recording.moves}; !rest.empty(); rest = rest.subspan(requests.size())) {
    untimed = rest.first(std::min<std::size_t>(rest.size(), 1024));
    requests.clear();
    for (const Move& move : untimed) {
      // Ids come off the network as text, as in the other workload.
      for_each_of<PlayerId>(requests.emplace_back(move.request),
                            [](PlayerId& id) { id = PlayerId{id.str()}; });
    }
    if (engine.submit_batch(requests, count) < requests.size())
      throw std::runtime_error("the backlog is full");
    engine.flush();
  }
  if (accepted != recording.stats.accepted ||
      engine.stats().timers_fired != recording.stats.timers_fired)
    throw std::runtime_error("the lobby did not play as it was recorded");
}

}  // namespace

void time_a_lobby(const Scale& scale, const std::filesystem::path& /*directory*/,
                  Results& results) {
  const Recording recording = record_a_lobby(scale);
  results.note(fmt::format("{} commands of {} players in a lobby, with {} refused and {} timers",
                           scale.commands, scale.players, recording.stats.refused,
                           recording.stats.timers_fired));
  const std::vector<Order> orders = Workload{scale.players}.take(scale.commands);
  RelativeCost lobby{orders.size()};
  for (int round = 0; round < scale.rounds; ++round) {
    const test::Scratch logs;
    const double mixed = cpu_seconds_for([&] { play_again(recording, logs.path() / "lobby"); });
    lobby.add(mixed, cpu_seconds_for([&] { play_to_the_end(orders, logs.path() / "casual"); }));
  }
  lobby.record("lobby_vs_casual", results);
}

}  // namespace partylog::bench
