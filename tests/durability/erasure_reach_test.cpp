// What an erasure takes, and what it leaves.

#include <fstream>

#include <fmt/format.h>

#include <partylog/replay/copies.hpp>

#include "log/codec/compression.hpp"
#include "log/store/opening.hpp"
#include "projections/erasure/erased_players.hpp"
#include "projections/erasure/personal_text.hpp"
#include "projections/state/text_map.hpp"
#include "replay/history/dry_runs.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/random_play.hpp"
#include "tests/support/stored_text.hpp"

namespace partylog::test {
namespace {

Rules without_connections() { return {.require_connection = false}; }

void prune_all(World& world) {
  world.wait(1s);
  world.run("passer-by", Connect{});
  REQUIRE(world.engine->prune(world.now).dropped > 0);
}

const TextMap& data_of(const World& world, const PlayerId& member) {
  return or_empty(world.view().party_of(member)->data);
}

ErasureReceipt receipt_for(const World& world, std::vector<PlayerId> players) {
  std::optional<ErasureReceipt> receipt;
  world.engine->erase(std::move(players), [&](const ErasureReceipt& given) { receipt = given; },
                      {});
  world.engine->flush();
  world.engine->settle();
  return receipt.value();
}

/// Puts mentions of the cast wherever a command has free text.
void mention_the_cast(Command& command, Dice& dice) {
  const auto text = [&] {
    const std::string name = dice.among(cast()).str();
    return dice.one_of<std::string>({name, "for " + name, "A NAME", "raid", "raid", name + "s"});
  };
  const auto add_to = [&](TextMap& map) { map[dice.chance(30) ? text() : "x"] = text(); };
  std::visit(
      [&](auto& held) {
        if constexpr (requires { held.data; }) add_to(held.data);
        if constexpr (requires { held.tags; }) add_to(held.tags);
        if constexpr (requires { held.note; }) held.note = text();
        if constexpr (requires { held.match; }) held.match = dice.one_of({"m", "m-bob"});
        if constexpr (requires { held.properties; })
          held.properties = Properties{.string_properties = {{"partner", text()}}};
        if constexpr (requires { held.settings; })
          held.settings = Settings{.game_mode = text(), .max_count = 5};
      },
      command);
}

}  // namespace

TEST_CASE("an erasure takes nothing from strangers, and only whole words from teammates") {
  const auto [id, name, stays, goes] =
      GENERATE(table<PlayerId, std::string, std::string, std::string>({
          {"u1", "Ян", "Январь", "привет, ЯН"},
          {"u2", "Mar", "Março", "mar's turn"},
          {"u3", "王", "王国", "队长:王"},
          {"u4", "raid", "raider", "RAID"},
          {"25", "Quill", "1.25", "vote 25"},
      }));
  const bool is_pruned = GENERATE(false, true);
  World world{without_connections()};
  const TextMap both{{"goes", goes}, {"stays", stays}};
  world.run(id, Connect{.name = name});
  world.run("mate", Create{.access = PartyAccess::open, .data = both});
  world.run(id, Enter{.player = "mate"});
  world.run("stranger", Create{.data = both, .tags = both});
  world.run(id, Enter{.player = "stranger"});
  world.run({.command = ForcePromote{"stranger", goes}, .origin = goes});
  if (is_pruned) prune_all(world);
  const std::string strangers = to_json(*world.view().party_of("stranger"));
  const auto their_commits = [&] {
    std::vector<Commit> commits = read_all(*world.log, {.player = "stranger"});
    std::erase_if(commits, [](const Commit& commit) {
      return std::holds_alternative<Enter>(commit.request.command);
    });
    return exactly(commits);
  };
  const std::vector<std::string> before = their_commits();

  world.erase({id});
  CHECK(to_json(*world.view().party_of("stranger")) == strangers);
  CHECK(their_commits() == before);
  CHECK(data_of(world, "mate") == TextMap{{"stays", stays}});
  CHECK(is_sound(world));
}

TEST_CASE("in a batch, one player's name is not taken from another's party") {
  const World world{without_connections()};
  world.run("u1", Connect{.name = "raid"});
  world.run("mate", Create{.access = PartyAccess::open, .data = {{"mode", "raid"}}});
  world.run("u2", Enter{.player = "mate"});
  world.erase({"u1", "u2"});
  CHECK(data_of(world, "mate") == TextMap{{"mode", "raid"}});
}

TEST_CASE("an erasure reaches matches, settings and other players' properties") {
  const bool is_pruned = GENERATE(false, true);
  const bool is_matched = GENERATE(false, true);
  World world;
  const PlayerId id = "u7741zq";
  const Settings counts{.min_count = 3, .max_count = 3};
  Settings coaching = counts;
  coaching.game_mode = "coaching quillomena";
  coaching.region = "eu";
  const Properties fan{.string_properties = {{"partner", id.str()}, {"role", "tank"}},
                       .attributes = R"({"idol":"\u0051uillomena"})"};
  world.gather({"brix", id});
  world.run(id, Connect{.name = "Quillomena"});
  world.run("brix", SetSettings{coaching});
  world.run("brix", SetReady{true, fan});
  REQUIRE(world.run("brix", Queue{}));
  world.run("coro", Connect{});
  REQUIRE(world.run(
      "coro", QueueSolo{.settings = counts, .properties = Properties{fan.string_properties}}));
  if (is_matched) {
    const TextMap data{{"host", id.str()}, {"host_name", "Quillomena"}, {"map", "docks"}};
    REQUIRE(world.run({.command = Match{{EntryId{1}, EntryId{2}}, "Quillomena/1", data}}));
  }
  if (is_pruned) prune_all(world);

  world.erase({id});
  CHECK_THAT(stored_text(*world.log),
             !mentions("7741") && !mentions("uillomena") && mentions("tank"));
  const Party& party = *world.view().party_of("brix");
  CHECK((party.settings->game_mode.empty() && party.settings->region == "eu"));
  CHECK(party.member("brix")->properties->string_properties == TextMap{{"role", "tank"}});
  const Ticket* ticket = world.state().player("coro").ticket;
  REQUIRE((ticket != nullptr) == is_matched);
  if (is_matched) {
    CHECK(*ticket->data == TextMap{{"map", "docks"}});
    CHECK(ticket->match == party.last_match);
    CHECK(world.run("coro", AcceptMatch{ticket->token}));
  }
  CHECK(is_sound(world));
}

TEST_CASE("what a former leader wrote goes, also after a prune, and what others wrote stays") {
  const bool is_pruned = GENERATE(false, true);
  World world{without_connections()};
  world.run("stranger", Create{.data = {{"mode", "raid"}}});
  world.run("ann", Create{.settings = Settings{.query = "secret:query"},
                          .access = PartyAccess::open,
                          .data = {{"mode", "raid"},
                                   {"secret", "1"},
                                   {"title", "secret title"},
                                   {"map", "secret map"}}});
  world.run("bob", Enter{.player = "ann"});
  world.run("ann", Leave{});
  world.run("bob", SetData{{{"map", "mines"}, {"motto", "ours"}}});
  if (is_pruned) prune_all(world);
  world.reopen();

  CHECK(receipt_for(world, {"ann"}).unknown.empty());
  CHECK(data_of(world, "bob") == TextMap{{"map", "mines"}, {"mode", "raid"}, {"motto", "ours"}});
  CHECK_THAT(stored_text(*world.log), !mentions("secret") && !mentions("\"ann\""));
  CHECK(is_sound(world));
}

TEST_CASE("a distinctive id goes from anywhere, even once the log no longer has its player") {
  World world{without_connections()};
  world.run("bob", Create{.data = {{"mvp", "ALICE-4711"}, {"next", "alice-47110"}}});
  world.run("cy", QueueSolo{.properties = Properties{.numeric_properties = {{"idol", 123456789}}}});
  prune_all(world);
  CHECK(would_erase(*world.log, {"alice-4711"}).at("players").at(0).at("known") == true);
  CHECK(receipt_for(world, {"alice-4711", "123456789"}).unknown.empty());
  CHECK(data_of(world, "bob") == TextMap{{"next", "alice-47110"}});
  CHECK(world.state().entries.size() == 0);
  CHECK_THAT(stored_text(*world.log), !mentions("ALICE"));
  CHECK(is_sound(world));
}

TEST_CASE("asking to join a party does not make it concern the asker") {
  World world{without_connections()};
  world.run("u1", Connect{.name = "raid"});
  world.run("bob", Create{.access = PartyAccess::request, .data = {{"mode", "raid"}}});
  REQUIRE(world.run("u1", AskToJoin{.player = "bob"}));
  if (GENERATE(false, true)) world.run("bob", Reject{"u1"});
  if (GENERATE(false, true)) prune_all(world);
  world.erase({"u1"});
  CHECK(data_of(world, "bob") == TextMap{{"mode", "raid"}});
  CHECK(is_sound(world));
}

TEST_CASE("a made-up token or match goes, and so does a text once all its authors have") {
  const World world{without_connections()};
  const TextMap title{{"title", "our secret"}};
  world.run("ann", Create{.access = PartyAccess::open, .data = title});
  for (const char* player : {"bob", "cy"}) world.run(player, Enter{.player = "ann"});
  world.run("ann", AcceptMatch{"secret token"});
  world.run("ann", Rematch{"secret match"});
  world.run("ann", Promote{"bob"});
  world.run("bob", SetData{title});
  world.erase({"ann"});
  CHECK(data_of(world, "cy") == title);
  world.erase({"bob"});
  CHECK_THAT(stored_text(*world.log), !mentions("secret"));
  CHECK(is_sound(world));
}

TEST_CASE("a log that no longer says whom it has erased refuses every older token") {
  World world;
  world.run("ann", Connect{});
  const bool has_erased = GENERATE(false, true);
  if (has_erased) world.erase({"ann"});
  prune_all(world);
  world.engine->close();
  const std::string mishap = GENERATE("import", "loss", "damage");
  const Scratch scratch;
  std::shared_ptr<Log> log = world.log;
  if (mishap == "loss") log->derived().remove("erased-players");
  if (mishap == "damage") log->derived().put("erased-players", "junk");
  if (mishap == "import") {
    std::ofstream file{scratch / "export"};
    export_log(*log, file);
    import_log(scratch / "export", scratch / "log");
    log = open_log(scratch / "log", Access::write);
  }

  const Time before = system_time();
  int warnings = 0;
  const Options options{.clock = [&] { return world.now; },
                        .on_error = [&](std::string_view /*message*/) { ++warnings; }};
  for (int opening = 0; opening < 2; ++opening)
    CHECK((Engine::open(log, options).erased_at("ann") >= before) == has_erased);
  CHECK(warnings == (has_erased ? 1 : 0));
}

TEST_CASE("a receipt says which ids the log did not have") {
  const World world;
  world.gather({"ann", "bob"});
  CHECK(receipt_for(world, {"anne", "ann", "u-900001"}).unknown == std::vector<std::size_t>{0, 2});
}

TEST_CASE("no commit of an erasure grows with what the players wrote, or with their number") {
  World world{without_connections()};
  std::vector<PlayerId> players;
  for (int index = 0; index < 50; ++index) {
    const PlayerId& player = players.emplace_back(fmt::format("p{}", index));
    world.run(player, Create{.access = PartyAccess::open});
    world.run(fmt::format("mate{}", index), Enter{.player = player});
    for (int round = 0; round < 10; ++round)
      world.run(player, SetData{{{"note", fmt::format("{}.{:x<1000}", index, round)}}});
  }
  const std::size_t before = world.commits.size();
  world.erase(players);
  for (const Commit& commit : std::span{world.commits}.subspan(before))
    CHECK(exactly(commit).size() < 1500);
  CHECK_THAT(stored_text(*world.log), !mentions("xxxx"));
}

TEST_CASE("past the texts that it can remember, an erasure presumes the rest to be the player's") {
  const World world{without_connections()};
  world.run("stranger", Create{.data = {{"mode", "raid"}}});
  world.run("ann", Create{.data = {{"mode", "raid"}}});
  world.run("ann", SetData{{{"title", "mine"}}});
  const PersonalText personal{{"ann"}, *world.log, world.state().position, {}, nullptr, 2};
  CHECK(personal.is_personal("mine", personal.concern_of(PartyId{2})));
  CHECK_FALSE(personal.is_personal("raid", personal.concern_of(PartyId{2})));
  CHECK_FALSE(personal.is_personal("mine", personal.concern_of(PartyId{1})));
}

TEST_CASE("an erased player is remembered only for as long as a token can live") {
  World world;
  const Duration lead = GENERATE(Duration::zero(), 2 * limits::token_life);
  world.now = system_time() + lead;
  world.run("ann", Connect{});
  const Time before = system_time();
  world.erase({"ann"});
  world.reopen();
  CHECK(world.engine->erased_at("ann") >= before);
  CHECK_FALSE(world.engine->erased_at("bob"));
  const Scratch scratch;
  backup(*world.log, scratch / "backup");
  CHECK(ErasedPlayers::of(*read_log(scratch / "backup")).value().erased_at("ann"));

  world.wait(limits::token_life - 1h);
  world.engine->flush();
  REQUIRE(world.engine->erased_at("ann"));
  CHECK(world.engine->next_deadline() ==
        std::max(*world.engine->erased_at("ann"), world.commits.back().at) + limits::token_life);
  world.wait(2h);
  while (world.engine->erased_at("ann")) world.engine->flush();
  CHECK(decompress(world.log->derived().get("erased-players")) == as_text(Hash{}));
}

TEST_CASE("property: wherever players mention each other, an erasure keeps the log sound") {
  check_play([](World& world, RandomPlay& play, const Seeds& steps) {
    for (const std::uint64_t seed : steps) {
      Step step = play.make(seed);
      Dice dice{seed + 1};
      mention_the_cast(step.request.command, dice);
      play.run(step);
      if (dice.chance(3)) world.engine->erase({dice.among(cast())}, {}, {});
      if (dice.chance(2)) world.engine->prune(dice.among(world.commits).at);
      if (dice.chance(2)) world.reopen();
      expect(world.engine->job_status().erasure_failure.empty(), world, "no erasure fails");
    }
    world.erase({"bob"});
    expect(is_sound(world), world, "it replays the same");
  });
}

}  // namespace partylog::test
