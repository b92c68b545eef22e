// Whatever a writer accepts, every reader has to take back.

#include <fstream>
#include <sstream>

#include <fmt/format.h>

#include <partylog/replay/cases.hpp>
#include <partylog/replay/copies.hpp>

#include "engine/simulation/filling.hpp"
#include "engine/simulation/simulator.hpp"
#include "log/codec/compression.hpp"
#include "replay/cases/extract.hpp"
#include "replay/cases/runner.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/random_play.hpp"
#include "tests/support/stored_text.hpp"

namespace partylog::test {
namespace {

std::string digest_after_export(Log& log) {
  const Scratch scratch;
  std::ofstream file{scratch / "export", std::ios::binary};
  export_log(log, file);
  return import_log(scratch / "export", scratch / "log").state.digest();
}

Result run_filled(const World& world, Request request, std::uint64_t variant) {
  fill_limits(request, variant);
  return world.run(std::move(request));
}

}  // namespace

TEST_CASE("text decompresses however well it compressed, and a wrong size is found") {
  const std::string text(std::size_t{32} << 20U, 'x');
  const std::string bytes = compress(text);
  REQUIRE(text.size() / bytes.size() > 10'000);
  CHECK((decompress(bytes) == text));
  CHECK(decompress(compress("")).empty());
  CHECK_THROWS_AS(decompress(bytes.substr(0, bytes.size() - 1)), Undecodable);
  CHECK_THROWS_AS(decompress(bytes + "x"), Undecodable);
  // The size is the four bytes after the magic number and the flags.
  for (const char high_byte : {'\1', '\x7f'}) {
    std::string wrong = bytes;
    wrong[8] = high_byte;
    CHECK_THROWS_AS(decompress(wrong), Undecodable);
  }
}

TEST_CASE("a base that would not read back replaces nothing") {
  const World world;
  world.gather({"ann", "bob"});
  Projection broken = nearest_to(*world.log);
  fold(broken, *world.log);
  broken.state->parties.edit(PartyId{1})->leader = "nobody";
  CHECK_THROWS_WITH(as_base(std::move(broken)), mentions("would not read back"));
}

TEST_CASE("a party that has filled every limit survives a prune and an erasure") {
  World world{Rules::ranked()};
  const std::vector<PlayerId> players{std::string(limits::player_id_bytes, 'a'), "b", "c", "d"};
  world.gather(players);
  // With these variants all text is one letter, which compresses best.
  std::uint64_t variant = 0;
  REQUIRE(run_filled(world, {players[0], SetData{}}, variant += 3));
  for (const PlayerId& player : players) {
    REQUIRE(run_filled(world, {player, SetMemberData{}}, variant += 3));
    REQUIRE(run_filled(world, {player, SetReady{}}, variant += 3));
  }
  for (int id = 0; id < 100; ++id)
    world.run({.actor = "b", .command = SetReady{}, .request_id = std::to_string(id)});
  world.wait(1s);
  world.run("b", SetReady{});

  REQUIRE(world.engine->prune(world.now).dropped > 100);
  // The party is in the base once, and not with each request id.
  CHECK(expanded(base_of(*world.log).snapshot).size() < 500'000);
  world.reopen();
  CHECK(is_sound(world));
  world.erase({players[0]});
  world.reopen();
  CHECK(is_sound(world));
}

TEST_CASE("what compresses a thousandfold is read back") {
  const std::string text(10'000'000, 'a');
  REQUIRE(compress(text).size() < text.size() / 2000);
  CHECK((decompress(compress(text)) == text));
}

TEST_CASE("property: players who fill every limit leave a log that every reader takes") {
  check_play([](World& world, RandomPlay& play, const Seeds& steps) {
    for (const std::uint64_t seed : steps) {
      Step step = play.make(seed);
      if (seed % 8 == 0) fill_limits(step.request, seed / 8);
      play.run(step);
    }
    Dice dice{steps.size()};
    if (dice.chance(50)) world.engine->prune(dice.among(world.commits).at);
    if (dice.chance(50)) world.erase({dice.among(cast())});
    world.engine->close();
    expect(is_sound(world), world, "the log reads back");
    if (dice.chance(10))
      expect(digest_after_export(*world.log) == world.view().digest(), world, "it imports");
  });
}

TEST_CASE("a simulated game with heavy players can be exported, pruned and erased") {
  World world{Rules::lobby(), memory_log(), eager_maintenance};
  Simulator simulator{world.state(), 16, 1, 8};
  for (int played = 0; played < 600; ++played) simulator.play(*world.engine);
  world.engine->flush();
  world.now = world.engine->now();
  REQUIRE(std::ranges::any_of(world.commits, [](const Commit& commit) {
    return !commit.refusal && exactly(commit).size() > limits::data_keys * limits::data_value_bytes;
  }));
  CHECK(digest_after_export(*world.log) == world.view().digest());
  world.engine->prune(world.commits[300].at);
  world.erase({Simulator::player_named(0)});
  world.engine->close();
  CHECK(is_sound(world));
  CHECK(digest_after_export(*world.log) == world.view().digest());
}

TEST_CASE("a large base is exported in lines that import takes") {
  World world{Rules::lobby()};
  Dice dice{1};
  for (int index = 0; index < 80; ++index) {
    Create create;
    for (std::size_t key = 0; key < limits::data_keys; ++key) {
      for (std::string& value = create.data[std::to_string(key)]; value.size() < 1000;)
        value += fmt::format("{:x}", dice.bits());
    }
    world.run(std::to_string(index), Connect{});
    REQUIRE(world.run(std::to_string(index), create));
  }
  world.wait(1s);
  world.run("0", Leave{});
  world.engine->prune(world.now);
  std::ostringstream out;
  export_log(*world.log, out);
  CHECK_THAT(out.str().substr(0, 100), mentions("base_part"));
  CHECK(digest_after_export(*world.log) == world.view().digest());
}

TEST_CASE("a case of a party that has filled every limit runs") {
  Rules rules = Rules::lobby();
  rules.max_size = 10;
  World world{rules};
  const std::vector<PlayerId> players{"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"};
  world.gather(players);
  for (const PlayerId& player : players) REQUIRE(run_filled(world, {player, SetMemberData{}}, 1));
  world.wait(1s);
  world.run("a", Kick{"b"});
  const Scratch scratch;
  const std::string text =
      joined(extract_case(*world.log, {.player = "b", .since = world.now}, Naming::real).lines);
  REQUIRE(text.size() > limits::line_bytes);
  write_file(scratch / "case", text);
  CHECK(run_case(scratch / "case"));
}

}  // namespace partylog::test
