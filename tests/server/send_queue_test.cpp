#include "server/net/send_queue.hpp"

#include "server/api/native/socket.hpp"
#include "server/api/sessions/session_registry.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/world.hpp"

namespace partylog::test {

TEST_CASE("all the sockets of a party share one encoding of a sync") {
  World world;
  const std::vector<PlayerId> players{"ann", R"(b"ob)", "Ève"};
  world.gather(players);
  world.pushes.clear();
  world.run("ann", SetReady{true});

  server::SessionRegistry sessions{{}};
  for (std::int64_t sink = 0; sink < 6; ++sink)
    sessions.add(players.at(static_cast<std::size_t>(sink / 2)),
                 {server::SinkId{sink}, &server::native::line_socket});
  const server::TicketHistory history{world.state()};
  std::vector<server::AddressedNotice> notices;
  sessions.add_notices({world.commits.back(), world.state(), history}, notices);
  REQUIRE(notices.size() == 2 * players.size());
  const auto bytes_of = [&](std::size_t index) {
    return std::get<server::notice::PartyState>(notices.at(index).notice)
        .push->message_for(players.at(index / 2), nullptr);
  };
  for (std::size_t index = 0; index < notices.size(); ++index) {
    const server::Outgoing bytes = bytes_of(index);
    CHECK(bytes.shared == bytes_of(0).shared);
    CHECK(bytes.own + std::string{bytes.rest()} == to_json(world.pushes.at(index / 2)));
  }
}

TEST_CASE("a state that a newer one replaces in a send queue is never encoded") {
  std::string encoded;
  const auto state = [&](char name) {
    return [&encoded, name] {
      encoded += name;
      return server::Outgoing{std::string{name}};
    };
  };
  server::SendQueue queue;
  queue.add_state(state('a'), server::Coverage::whole);
  queue.add_state(state('b'), server::Coverage::part);
  queue.add_state(state('c'), server::Coverage::whole);
  queue.add_state(state('d'), server::Coverage::part);
  queue.add_state(state('e'), server::Coverage::part);
  queue.settle_states();
  queue.add_state(state('f'), server::Coverage::whole);
  queue.add_state(state('g'), server::Coverage::whole);
  std::string sent;
  while (!queue.is_empty()) sent += queue.take().own;
  CHECK(sent == "ceg");
  CHECK(encoded == "ceg");
}

}  // namespace partylog::test
