// usage: partylog_load embedded|sockets|storm|edges ADDRESS PLAYERS COMMANDS [OWNER]

#include <partylog/engine/engine.hpp>

#include "tests/bench/load/tables.hpp"

namespace partylog::bench {

void play_embedded(const Load& load) {
  Rules rules = Rules::casual();
  rules.client_rate = 100'000;
  Engine engine = Engine::open(std::filesystem::path{load.address}, {.rules = rules});
  engine.on_push([](const Push& /*push*/) {});
  std::vector<PlayerId> players;
  std::vector<Table> tables;
  for (std::size_t player = 0; player < load.players; ++player) {
    engine.decide({players.emplace_back(uuid_of(player)), Connect{}});
    if (player % Table::seats == 0) tables.emplace_back(tables.size());
  }
  engine.flush();
  std::vector<Request> requests;
  while (requests.size() < load.commands) {
    const Table::Move move = tables[requests.size() % tables.size()].next();
    requests.push_back({.actor = players[move.actor],
                        .command = move.command(),
                        .request_id = move.request_id,
                        .client = true});
  }
  std::size_t accepted = 0;
  announce("connected", load.players);
  for (std::span rest{requests}; !rest.empty(); engine.poll()) {
    rest = rest.subspan(
        engine.submit_batch(rest.first(std::min(rest.size(), in_flight)),
                            [&](const Result& result) { accepted += result ? 1 : 0; }));
  }
  engine.flush();
  if (accepted != load.commands) throw std::runtime_error("a command was refused");
  announce("played", accepted);
}

}  // namespace partylog::bench

int main(int count, char** words) try {
  using namespace partylog::bench;
  const std::vector<std::string> given{words, words + count};
  const Load load{given.at(2), std::stoul(given.at(3)), std::stoul(given.at(4))};
  if (given[1] == "embedded") play_embedded(load);
  if (given[1] == "sockets") play_on_sockets(load);
  if (given[1] == "storm") storm(load);
  if (given[1] == "edges") play_through_edges(load, given.at(5));
  // The script has yet to read this process's own meters.
  std::cin.get();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
