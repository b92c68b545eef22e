#include <fmt/format.h>

#include <partylog/log/limits.hpp>

#include "projections/state/text_map.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/random_play.hpp"

namespace partylog::test {
namespace {

/// The ids of all that `search` finds, a page at a time.
std::vector<PartyId> find_all(const View& view, PartySearch search) {
  std::vector<PartyId> ids;
  for (std::vector<Listing> page; !(page = view.find(search)).empty(); search.after = ids.back()) {
    REQUIRE(std::ssize(page) <= search.limit);
    for (const Listing& listing : page) ids.push_back(listing.id);
    if (search.order == PartyOrder::fullest) search.after_seats = page.back().seats;
  }
  return ids;
}

std::int64_t free_seats(const View& view, const Party& party) {
  auto taken = std::ssize(party.members);
  if (view.rules().invites_hold_seats)
    taken += std::ranges::count(view.invites(), party.id, &PendingInvite::party);
  return std::max<std::int64_t>(party.max_size - taken, 0);
}

bool has_tags_sought(const TextMap& tags, const PartySearch& search) {
  const auto has_tag = [&](const auto& tag) {
    return tags.contains(tag.first) && tags.at(tag.first) == tag.second;
  };
  const auto is_in_range = [&](const auto& range) {
    if (!tags.contains(range.first) || tags.at(range.first) == "high") return false;
    const double value = std::stod(tags.at(range.first));
    return value >= range.second.min.value_or(-1e9) && value <= range.second.max.value_or(1e9);
  };
  return std::ranges::all_of(search.tags, has_tag) &&
         std::ranges::all_of(search.ranges, is_in_range);
}

bool should_be_found(const View& view, const Party& party, const PartySearch& search) {
  const auto is_member = [&](const PlayerId& player) { return party.has(player); };
  return party.listed && std::ranges::any_of(party.members, &Member::online) &&
         party.state == PartyState::idle && party.access != PartyAccess::invite &&
         party.access != PartyAccess::locked &&
         (!search.open || party.access == PartyAccess::open) &&
         free_seats(view, party) >= search.seats && has_tags_sought(or_empty(party.tags), search) &&
         (!search.friends || std::ranges::any_of(*search.friends, is_member)) &&
         std::ranges::none_of(search.blocked, is_member) &&
         (!search.player ||
          (!party.has(*search.player) && std::ranges::count(party.banned, *search.player) == 0));
}

/// By a look at every party.
std::vector<PartyId> expected_of(const View& view, const PartySearch& search) {
  std::vector<const Party*> parties = view.parties();
  std::erase_if(parties,
                [&](const Party* party) { return !should_be_found(view, *party, search); });
  if (search.order == PartyOrder::newest) std::ranges::reverse(parties);
  if (search.order == PartyOrder::fullest)
    std::ranges::sort(parties, {}, [&](const Party* party) {
      return std::pair{free_seats(view, *party), party->id};
    });
  std::vector<PartyId> ids;
  std::ranges::transform(parties, std::back_inserter(ids), &Party::id);
  return ids;
}

PartySearch random_search(Dice& dice) {
  PartySearch search{
      .tags = dice.one_of<TextMap>({{}, {}, {{"mode", "a"}}, {{"mode", "a"}, {"map", "a"}}}),
      .seats = dice.below(4),
      .player = dice.chance(50) ? std::optional{dice.among(cast())} : std::nullopt,
      .limit = dice.one_of({1, 3, 20}),
      .order = dice.one_of({PartyOrder::oldest, PartyOrder::newest, PartyOrder::fullest}),
      .open = dice.chance(20)};
  if (dice.chance(15)) search.friends = {dice.among(cast()), dice.among(cast())};
  if (dice.chance(15)) search.blocked = {dice.among(cast())};
  return search;
}

Engine with_open_parties(int count, Hooks hooks) {
  Engine engine = Engine::open(memory_log(), {.rules = Rules{.require_connection = false},
                                              .hooks = std::move(hooks),
                                              .on_error = [](std::string_view /*message*/) {}});
  for (int index = 1; index <= count; ++index)
    engine.execute(fmt::format("leader{}", index),
                   Create{.access = PartyAccess::open, .listed = true});
  return engine;
}

}  // namespace

TEST_CASE("property: the finder gives what a look at every party would") {
  check_play([](World& world, RandomPlay& play, const Seeds& steps) {
    for (const std::uint64_t seed : steps) {
      play.play(seed);
      Dice dice{~seed};
      const PartySearch search = random_search(dice);
      expect(find_all(world.view(), search) == expected_of(world.view(), search), world,
             "it finds just those");
    }
  });
}

TEST_CASE("the finder's ranges, narrow and wide, give what a look at every party would") {
  const World world{{.require_connection = false}};
  Dice dice{1};
  for (int index = 0; index < 300; ++index) {
    const std::string level =
        fmt::format("{}{}", dice.below(100) - 20, dice.one_of({"", "", ".0", ".5"}));
    world.run(fmt::format("leader{}", index),
              Create{.max_size = 2 + dice.below(3),
                     .access = dice.one_of({PartyAccess::open, PartyAccess::request}),
                     .listed = true,
                     .tags = {{"level", dice.chance(90) ? level : "high"},
                              {"mode", dice.one_of({"a", "b"})},
                              {"tier", dice.one_of({"1", "1.0", "2", ""})}}});
  }
  std::size_t found = 0;
  for (int round = 0; round < 400; ++round) {
    PartySearch search = random_search(dice);
    const double least = dice.below(100) - 20;
    search.ranges["level"] =
        dice.one_of<TagRange>({{least, least + dice.below(8)}, {least}, {{}, least}});
    if (dice.chance(25)) search.ranges["tier"] = {.max = 1};
    if (dice.chance(25)) search.tags["tier"] = "1";
    const std::vector<PartyId> expected = expected_of(world.view(), search);
    REQUIRE(find_all(world.view(), search) == expected);
    found += expected.size();
  }
  CHECK(found > 1000);
}

TEST_CASE("a block by any member, either way, hides a party from find and from quick_join") {
  Engine engine = with_open_parties(4, {.veto = [](const PlayerId& from, const PlayerId& to) {
                                      if (from == "leader3" && to == "eve")
                                        throw std::runtime_error("no answer");
                                      return (from == "ann" && to == "eve") ||
                                             (from == "eve" && to == "leader2");
                                    }});
  REQUIRE(engine.execute("ann", Enter{PartyId{1}}));
  CHECK(find_all(engine, {.player = "eve"}) == std::vector{PartyId{4}});
  CHECK(find_all(View{engine}, {.player = "eve", .limit = 1}) == std::vector{PartyId{4}});
  CHECK(find_all(engine, {.player = "bob"}).size() == 4);

  std::string answer;
  REQUIRE(engine.submit_client({"eve", {.blocked = {"leader4"}}}, R"({"ask":"find"})",
                               [&](std::string text) { answer = std::move(text); }));
  engine.flush();
  CHECK(answer == R"({"ok":true,"parties":[]})");
  CHECK(engine.execute("eve", QuickJoin{}).party->id == PartyId{4});
}

TEST_CASE("a search by a player whom everyone blocks ends soon") {
  int questions = 0;
  Engine engine = with_open_parties(
      2 * limits::parties_hidden,
      {.veto = [&](const PlayerId&, const PlayerId&) { return ++questions > 0; }});
  CHECK(engine.execute("eve", QuickJoin{}).party->leader == "eve");
  CHECK(questions == limits::parties_hidden);
}

TEST_CASE("the finder offers a party only while one of its members is online") {
  World world;
  world.gather({"ann", "bob"});
  world.run("ann", Configure{.access = PartyAccess::open, .listed = true});
  world.run("ann", Disconnect{});
  CHECK(world.view().find().size() == 1);
  world.run("bob", Disconnect{});
  CHECK(world.view().find().empty());
  world.reopen();
  CHECK(world.view().find().empty());
  world.run("bob", Connect{});
  CHECK(world.view().find().size() == 1);
  world.run({.command = Resume{}});
  CHECK(world.view().find().empty());
}

}  // namespace partylog::test
