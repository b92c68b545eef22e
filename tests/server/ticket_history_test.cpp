#include "server/writer/replica.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/world.hpp"

namespace partylog::test {

TEST_CASE("a node that reads a rewritten log lists no erased player in a match") {
  const World world{{.require_connection = false}};
  const Result ann = world.run("ann", QueueSolo{});
  const Result bob = world.run("bob", QueueSolo{});
  REQUIRE(world.run({.command = Match{{ann.entry.value(), bob.entry.value()}, "m"}}));
  world.erase({"bob"});

  const server::Replica replica{*world.log};
  const TicketId ticket = world.state().player("ann").ticket->id;
  const server::EntryHistory* entry = replica.history.entry_with(ticket, world.now);
  REQUIRE(entry != nullptr);
  REQUIRE(entry->match->players.size() == 1);
  CHECK(entry->match->players.front().player == "ann");
}

}  // namespace partylog::test
