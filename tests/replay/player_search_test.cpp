#include "replay/history/player_search.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

#include <partylog/replay/reader.hpp>

#include "log/store/opening.hpp"
#include "log/text/text.hpp"
#include "projections/index/name_list.hpp"
#include "replay/history/directory.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/gated_log.hpp"
#include "tests/support/postgres.hpp"
#include "tests/support/random_play.hpp"
#include "tests/support/stored_text.hpp"

namespace partylog::test {
namespace {

using Strings = std::vector<std::string>;

Strings ids_found(Log& log, std::string_view text) {
  Strings ids;
  for (const KnownPlayer& player : find_players(log, text).players) ids.push_back(player.id.str());
  return ids;
}

/// As JSON, read in pages.
Strings all_pages(Log& log, std::string_view text, std::size_t limit) {
  Strings lines;
  for (std::optional<std::string> after = ""; after;) {
    const FoundPlayers page = find_players(log, text, limit, *after);
    for (const KnownPlayer& player : page.players) lines.push_back(to_json(player));
    after = page.rest;
  }
  return lines;
}

/// Adds commits without names, until the index covers all that came before.
void let_index_catch_up(World& world) {
  for (int more = 0; more < 24; ++more) world.run("filler", Connect{});
  world.engine->settle();
}

Strings listed_names(Log& log) {
  Strings forms;
  const auto store = log.derived().read_store(index_store_of(log).value());
  for (const KeyValue& row : store->scan(index_layout::name_list(), SIZE_MAX)) {
    for (const std::string_view form : name_list::forms_in(row)) forms.emplace_back(form);
  }
  std::ranges::sort(forms);
  return forms;
}

void check_search_through_upkeep(std::shared_ptr<Log> log) {
  World world{{.offline_grace = 0s}, std::move(log), eager_maintenance};
  world.run("old", Connect{.name = "Pruned Dragon"});
  world.run("old", Disconnect{});
  world.wait(48h);
  world.run("u1", Connect{.name = "xXDragonXx"});
  world.run("u2", Connect{.name = "Érased Dragon"});
  let_index_catch_up(world);
  CHECK(ids_found(*world.log, "DRAGON") == Strings{"u1", "u2", "old"});
  REQUIRE_THAT(stored_text(*world.log), mentions("pruned dragon") && mentions("erased dragon"));

  world.engine->prune(world.now - 1h);
  CHECK(listed_names(*world.log) == Strings{"erased dragon", "xxdragonxx"});
  CHECK_THAT(stored_text(*world.log), !mentions("runed"));

  world.erase({"u2"});
  CHECK(ids_found(*world.log, "DRAGON") == Strings{"u1"});
  CHECK_THAT(stored_text(*world.log), !mentions("rased dragon") && mentions("xxdragonxx"));
}

}  // namespace

TEST_CASE("a player is found by any part of a name, whatever its case, accents or form") {
  World world{{}, memory_log(), eager_maintenance};
  const std::map<std::string, Strings> texts_by_name{
      {"Zoë", {"zoe", "ZOË", "Zoe\u0308", " oe "}},
      {"xXDragonXx", {"dragon", "xx", "Ｄｒａｇｏｎ"}},
      {"Re\u0301my", {"rémy", "REM"}},
      {"Ｆｕｌｌ\u3000Width", {"full w"}},
      {"Straße", {"STRASSE", "ß"}},
      {"Søłvi", {"solvi", "ø"}},
      {"IŞIK", {"ışık"}},
      {"ΟΔΥΣΣΕΎΣ", {"ευς", "οδυσ"}},
      {"Gh\u200bo\u00adst", {"ghost"}},
      {"𝓚𝓲𝓷𝓰", {"king"}},
      {"王小龍", {"龍", "小龍"}},
      {"ｻｸﾗ", {"サク"}},
      {"김민준", {"민", "\u1106\u1175\u11ab준"}},
      {"\u200b", {"\u200b"}},
      {"🐉fan", {"🐉"}}};
  for (int number = 0; const auto& by_name : texts_by_name)
    world.run(fmt::format("u{}", ++number), Connect{.name = by_name.first});
  if (GENERATE(false, true)) let_index_catch_up(world);

  for (int number = 0; const auto& [name, texts] : texts_by_name) {
    const std::string id = fmt::format("u{}", ++number);
    for (const std::string& text : texts) {
      INFO(name << " by " << text);
      CHECK(std::ranges::count(ids_found(*world.log, text), id) == 1);
    }
  }
  for (const char* text : {"", " ", "미", "dragons", "\xff", "fille"}) {
    INFO(text);
    CHECK(ids_found(*world.log, text).empty());
  }
}

TEST_CASE("the best match comes first, and each player once") {
  World world{{}, memory_log(), eager_maintenance};
  for (const auto& [id, name] : {std::pair{"a", "xXZoeXx"},
                                 {"b", "Chloe Zoe"},
                                 {"c", "Zoetrope"},
                                 {"d", "Zoey"},
                                 {"e", "ZOË"},
                                 {"f", "Zoe"},
                                 {"Zoe", "Else"},
                                 {"d", "not zoe"}})
    world.run(id, Connect{.name = name});
  if (GENERATE(false, true)) let_index_catch_up(world);
  CHECK(ids_found(*world.log, "Zoe") == Strings{"Zoe", "f", "e", "d", "c", "a", "b"});
  const std::vector<KnownPlayer> found = find_players(*world.log, "Zoe").players;
  CHECK(std::ranges::count(found, false, &KnownPlayer::is_partial_match) == 3);
  CHECK(players_called(*world.log, "zoe").size() == 3);
}

TEST_CASE("property: a search finds all who match, in any pages, with or without the index") {
  check_property([] {
    const Script script = draw_script();
    World world{{}, memory_log(), eager_maintenance};
    const auto text_of = [](Dice& dice, int letters) {
      std::string text;
      while (letters-- > 0) text += dice.one_of({"a", "a", "Á", "b", "B", "e\u0301", "龍", "_"});
      return text;
    };
    std::multimap<std::string, std::string> names;
    bool is_pruned = false;
    for (const std::uint64_t seed : script.steps) {
      Dice dice{seed};
      const std::string id = fmt::format("u{}", dice.below(60));
      const std::string name = text_of(dice, 1 + dice.below(6));
      world.now += 1s;
      world.run(id, Connect{.name = name});
      names.emplace(id, search_form(name));
      if (dice.chance(3)) world.reopen();
      if (dice.below(200) != 0) continue;
      world.engine->prune(dice.among(world.commits).at);
      is_pruned = true;
    }
    world.engine->close();
    Log& log = *world.log;
    expect(!verify(log).damage, world, "the index agrees with the commits");

    Dice dice{script.steps.size()};
    const std::string text = text_of(dice, 1 + dice.below(2));
    std::set<std::string> expected;
    for (const auto& [id, form] : names) {
      if (form.find(search_form(text)) != std::string::npos) expected.insert(id);
    }
    Strings found = ids_found(log, text);
    std::ranges::sort(found);
    expect(is_pruned ? std::ranges::includes(expected, found) : std::ranges::equal(expected, found),
           world, "they are those with such a name");

    const Strings whole = all_pages(log, text, SIZE_MAX);
    const auto limit = static_cast<std::size_t>(dice.one_of({1, 3, 10}));
    expect(all_pages(log, text, limit) == whole, world, "the pages make up the whole");
    log.derived().remove_store({});
    expect(all_pages(log, text, 10) == whole, world, "a scan finds the same");
  });
}

TEST_CASE("a page is filled even if one player has had most of the matching names") {
  World world{{}, memory_log(), eager_maintenance};
  for (int number = 0; number < 300; ++number)
    world.run("fickle", Connect{.name = fmt::format("dragon{}", number)});
  world.run("last", Connect{.name = "the very last dragon"});
  let_index_catch_up(world);
  const FoundPlayers page = find_players(*world.log, "dragon", 2);
  REQUIRE(page.players.size() == 2);
  CHECK((page.players[0].names.size() == 300 && page.players[1].id == "last" && !page.rest));
}

TEST_CASE("a page of a common part reads no more of a log with ten times the players",
          "[threads]") {
  const auto frames_read = [](int players) {
    const auto log = std::make_shared<GatedLog>();
    World world{{}, log, {.index = {4, 4, 64}}};
    for (int number = 0; number < players; ++number)
      world.run(fmt::format("u{}", number), Connect{.name = fmt::format("xXDragon{}", number)});
    world.engine->close();
    log->take_frames_read();
    const FoundPlayers page = find_players(*log, "dragon", 5);
    CHECK((page.players.at(4).id == "u4" && page.rest));
    return log->take_frames_read();
  };
  const int among_few = frames_read(64);
  CHECK(frames_read(640) <= among_few);
}

TEST_CASE("the list of names grows with the names, and not with the restarts") {
  World world{{}, memory_log(), {.index = {2, 2, 256}}};
  for (int restart = 0; restart < 256; ++restart) {
    for (const char* player : {"ann", "bob", "cy", "di"})
      world.run(player, Connect{.name = player});
    world.engine->settle();
    world.reopen();
  }
  CHECK(listed_names(*world.log).size() <= std::size_t{4} * (index_layout::name_buckets + 1));
  CHECK(ids_found(*world.log, "o") == Strings{"bob"});
}

TEST_CASE("a bucket of names that fills several rows is merged and pruned without loss") {
  World world{{.offline_grace = 0s}, memory_log(), {.index = {4, 4, 256}}};
  const std::string padding(200, 'x');
  for (int number = 0; number < 1200; ++number, world.now += 1s) {
    const std::string id = fmt::format("u{}", number);
    world.run(id, Connect{.name = fmt::format("{}{}", padding, number)});
    world.run(id, Disconnect{});
  }
  let_index_catch_up(world);
  CHECK(listed_names(*world.log).size() == 1200);
  CHECK(ids_found(*world.log, "x999") == Strings{"u999"});
  world.now += 48h;
  world.run("filler", Connect{});
  world.engine->prune(start + 1000s);
  CHECK(listed_names(*world.log).size() == 200);
  CHECK(ids_found(*world.log, "x119").size() == 10);
}

TEST_CASE("pruning and erasure leave nothing of a name in the list of names") {
  const Scratch scratch;
  const bool is_on_disk = GENERATE(false, true);
  check_search_through_upkeep(is_on_disk ? open_log(scratch.path() / "log", Access::create)
                                         : memory_log());
  if (is_on_disk)
    CHECK_THAT(text_in_files(scratch.path()),
               !mentions("runed dragon") && !mentions("rased dragon"));
}

#ifdef PARTYLOG_POSTGRES
TEST_CASE("the list of names is searched, pruned and erased in PostgreSQL too") {
  const Postgres database;
  check_search_through_upkeep(open_log(database.realm("eu"), Access::create));
}
#endif

TEST_CASE("verify finds a name that the list has lost, and a damaged list changes no answer") {
  World world{{}, memory_log(), eager_maintenance};
  world.run("u1", Connect{.name = "xXDragonXx"});
  let_index_catch_up(world);
  world.engine->close();
  const auto store = world.log->derived().write_store({});
  const std::string key = store->scan(index_layout::name_list(), 1).at(0).key;
  store->write(std::array{KeyValue{key, "dragon"}});
  CHECK(ids_found(*world.log, "dragon") == Strings{"u1"});
  store->write(std::array{KeyValue{key, ""}});
  CHECK_THAT(verify(*world.log).damage.value_or(DamageError{{}, ""}).what(),
             mentions("the index disagrees"));
}

TEST_CASE("players says when there are more, and gives a program every whole match") {
  const Shell shell;
  std::string commands;
  for (int number = 10; number < 40; ++number) {
    commands += json_line({{"do", "connect"},
                           {"actor", fmt::format("u{}", number)},
                           {"name", number < 25 ? "Zoë" : fmt::format("Zoe{}", number)}}) +
                "\n";
  }
  REQUIRE(shell("partylog init log; partylog apply log", commands).status == 0);
  const Ran table = shell("partylog players log zoe");
  CHECK_THAT(table.out, mentions("u19") && !mentions("u20"));
  CHECK_THAT(table.err, mentions("More players in log match than these 10"));

  const auto rest = shell("partylog players log zoe --json --limit 99 " +
                          table.err.substr(table.err.find("--cursor")))
                        .lines();
  REQUIRE(rest.size() == 20);
  CHECK((rest[0].at("player") == "u20" && !rest[4].as_object().contains("partial")));
  CHECK(rest[5].at("partial") == true);
  CHECK(shell("partylog players log zoe --json").lines().size() >= 15);
  CHECK(shell("partylog players log log zoe --cursor 1.0").status == 2);
  CHECK(shell("partylog players log zoe --cursor nonsense").status == 2);
}

}  // namespace partylog::test
