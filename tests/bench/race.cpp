#include <fmt/format.h>
#include <rocksdb/db.h>

#include "log/store/rocks/database.hpp"
#include "tests/bench/contender.hpp"
#include "tests/bench/measure.hpp"

namespace partylog::bench {
namespace {

/// The floor under any durable command: one synced put of about a commit's size.
class BarePut final : public Contender {
 public:
  explicit BarePut(const std::filesystem::path& directory)
      : db_(rocks::open_primary(*rocksdb::Env::Default(), directory, none_pruned_).db) {
    options_.sync = true;
  }

  std::int64_t run(Orders /*orders*/) override {
    last_ = last_ + 1;
    if (!db_->Put(options_, rocks::key_of(last_), value_).ok())
      throw std::runtime_error("a put failed");
    return 0;
  }
  std::vector<std::string> rosters() override { return {}; }

 private:
  rocks::PrunedFrames none_pruned_;
  std::shared_ptr<rocksdb::DB> db_;
  rocksdb::WriteOptions options_;
  Position last_{};
  std::string value_ = std::string(400, 'x');
};

struct Lane {
  std::string_view name;
  std::unique_ptr<Contender> contender;
  std::int64_t accepted = 0;
  // Of the batch size at hand.
  double commands = 0;
  double seconds = 0;
  std::vector<double> latencies{};

  double rate() const { return commands / seconds; }

  void run(Orders orders, std::size_t in_flight) {
    commands += static_cast<double>(orders.size());
    seconds += seconds_for([&] {
      for_each_batch(orders, in_flight, [&](Orders batch) {
        latencies.push_back(seconds_for([&] { accepted += contender->run(batch); }));
      });
      contender->settle();
    });
  }
};

double ratio(const Lane& ours, std::span<const Lane> rivals) {
  return ours.rate() / std::ranges::max_element(rivals, {}, &Lane::rate)->rate();
}

}  // namespace

void race_the_peers(const Scale& scale, const std::filesystem::path& directory, Results& results) {
  std::array<Lane, 4> all{{{"partylog", open_partylog(directory / "partylog")},
                           {"Redis", open_redis(directory / "redis")},
                           {"SQLite", open_sqlite(directory / "sqlite")},
                           {"a bare put", std::make_unique<BarePut>(directory / "put")}}};
  const std::span systems = std::span{all}.first(3);
  Workload workload{scale.players};
  const std::vector<Order> warm_up = workload.take(3 * scale.players);
  for (Lane& lane : systems) lane.run(warm_up, 4096);

  for (const auto& [in_flight, share] : {std::pair<std::size_t, int>{1024, 1}, {64, 4}, {1, 100}}) {
    const std::span<Lane> lanes = in_flight == 1 ? std::span<Lane>{all} : systems;
    for (Lane& lane : lanes) lane = {lane.name, std::move(lane.contender), lane.accepted};
    for (int round = 0; round < scale.rounds; ++round) {
      const std::vector<Order> orders = workload.take(scale.round_commands / share);
      for (Lane& lane : lanes) lane.run(orders, in_flight);
    }
    results.note(fmt::format(
        "{} in flight{}", in_flight,
        in_flight == 1024 ? " (Redis pays for a Unix socket; the others are in process)" : ""));
    for (const Lane& lane : lanes) {
      results.note(fmt::format("    {:<12}{:>9.0f} a second, p50 {:.2f} ms, p99 {:.2f} ms",
                               lane.name, lane.rate(), 1000 * median(lane.latencies),
                               1000 * percentile(lane.latencies, 0.99)));
    }
    results.record(fmt::format("vs_faster_peer_{}", in_flight), ratio(all[0], systems.subspan(1)),
                   "times the faster peer's rate");
  }
  results.record("vs_bare_put_1", ratio(all[0], std::span{all}.last(1)),
                 "times a bare synced put's rate");

  const std::vector<Order> resent = workload.take(scale.round_commands / 100);
  for (Lane& lane : systems) {
    lane.run(resent, resent.size());
    if (lane.contender->run(resent) != std::ssize(resent))
      throw std::runtime_error(fmt::format("{} refused a retry", lane.name));
  }

  const std::vector<std::string> rosters = all[0].contender->rosters();
  for (const Lane& peer : systems.subspan(1)) {
    if (peer.contender->rosters() != rosters || peer.accepted != all[0].accepted) {
      throw std::runtime_error(fmt::format("{} and partylog disagree", peer.name));
    }
  }
  results.note(
      fmt::format("All three accepted the same {} commands and ended with the same {} rosters.",
                  all[0].accepted, rosters.size()));
}

}  // namespace partylog::bench
