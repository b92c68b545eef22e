#include "server/api/native/lines.hpp"
#include "server/api/sessions/session_names.hpp"
#include "server/api/sessions/session_services.hpp"
#include "server/cluster/owner_link.hpp"
#include "tests/bench/load/tables.hpp"

namespace partylog::bench {

void play_through_edges(const Load& load, const std::string& owner) {
  using namespace server;
  constexpr std::size_t edges = 4;
  constexpr std::size_t storming = 100'000;
  Loop loop;
  Client client{loop};
  // NOLINTNEXTLINE(concurrency-mt-unsafe): there is one thread.
  const Config config{.keys = {.cluster = std::getenv(cluster_key_variable)},
                      .report = [](std::string_view text) { std::cerr << text << '\n'; }};
  std::vector<std::pair<std::string, std::shared_ptr<OwnerLink>>> links;
  while (links.size() < edges) {
    const std::string edge = new_node_id();
    links.emplace_back(edge, OwnerLink::start(loop, client, config, {owner, edge, {}}, load.address,
                                              {[](LinkMessage& /*message*/) {}, [] {}}));
  }

  std::size_t under_way = 0;
  const auto wait_for_fewer_than = [&](std::size_t most) {
    while (under_way >= most) loop.run_one();
  };
  const auto send = [&](std::size_t player, Call call) {
    call.player = uuid_of(player);
    ++under_way;
    links[player % edges].second->call(call, [&](const CallResult& result) {
      if (!result.reply.succeeded() || result.reply.body.starts_with(R"({"ok":false)"))
        throw std::runtime_error(result.reply.body);
      --under_way;
    });
  };
  const auto connect = [&](std::size_t players, std::size_t round, std::size_t at_once) {
    for (std::size_t player = 0; player < players; ++player) {
      const auto sink = static_cast<SinkId>(round * load.players + player);
      send(player,
           {.service = &connect_service, .key = session_name(links[player % edges].first, sink)});
      wait_for_fewer_than(at_once);
    }
    wait_for_fewer_than(1);
  };

  connect(load.players, 0, edges * in_flight);
  announce("connected", load.players);
  std::vector<Table> tables;
  while (tables.size() < load.players / Table::seats) tables.emplace_back(tables.size());
  for (std::size_t sent = 0; sent < load.commands; ++sent) {
    const Table::Move move = tables[sent % tables.size()].next();
    send(move.actor, {.service = &native::line_service, .body = move.line()});
    // A table's last command has been answered by the time that its turn comes again.
    wait_for_fewer_than(sent % tables.size() + 1 == tables.size() ? 1 : edges * in_flight);
  }
  wait_for_fewer_than(1);
  announce("played", load.commands);
  connect(std::min(load.players, storming), 1, edges * limits::forwarded_calls / 2);
  announce("stormed", std::min(load.players, storming));
  loop.shutdown();
}

}  // namespace partylog::bench
