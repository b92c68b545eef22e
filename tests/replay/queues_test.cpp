#include <regex>
#include <sstream>

#include <fmt/ranges.h>

#include <partylog/replay/copies.hpp>
#include <partylog/replay/reader.hpp>

#include "projections/snapshot/rebuild.hpp"
#include "projections/snapshot/records.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/world.hpp"

namespace partylog::test {
namespace {

Rules with_duels() {
  return {.queues = {
              {"duel", {.team_size = 1, .rating_gap = 100, .rating_step = 50, .same = {"build"}}}}};
}

Result queue_rated(World& world, const PlayerId& player, double rating,
                   std::vector<AvoidedId> avoid = {}) {
  world.run(player, Connect{});
  return world.run({player, QueueSolo{Settings{.queue = "duel"}}},
                   {.profiles = {{player, rating, {{"build", "nightly77"}}, std::move(avoid)}}});
}

/// Ann waits 70s for Bob, and avoids Mal meanwhile. Returns their match.
std::string play_a_slow_duel(World& world) {
  queue_rated(world, "ann", 987'000, {"mal"});
  queue_rated(world, "mal", 986'900);
  queue_rated(world, "bob", 987'420);
  world.wait(80s);
  std::string match = world.view().match_of("ann").value().id;
  world.run({.command = EndMatch{match}});
  return match;
}

}  // namespace

TEST_CASE("why tells staff what held an entry back, and a player nothing of ratings or blocks") {
  World world{with_duels(), memory_log(), eager_maintenance};
  play_a_slow_duel(world);
  const Reader reader = Reader::open(world.log, {.zone = utc()});
  const Explanation told = reader.why({"ann"}).items.at(0);
  CHECK(told.kind == Setback::long_wait);
  CHECK_THAT(told.text, mentions("for 1m 10s, the closest match had a rating gap of 420, and 400 "
                                 "was allowed; 1 entry was avoided"));

  for (const PlayerId player : {"ann", "mal"}) {
    std::ostringstream shown;
    export_player(*world.log, player, shown);
    shown << to_json(reader.report({.player = player}, Recipient::player));
    for (const Explanation& each : reader.why({player}, Recipient::player).items)
      shown << each.text;
    for (const Push& push : world.pushes) shown << to_json(push);
    for (const char* secret : {"987", "9.87", "986", "nightly", "avoid", "rating"}) {
      std::string text = shown.str();
      // Ids and tokens are random digits.
      text = std::regex_replace(text, std::regex{"[0-9a-f]{16,}"}, "");
      INFO(secret);
      CHECK(text.find(secret) == std::string::npos);
    }
  }
  CHECK(std::ranges::none_of(read_all(*world.log, {.player = "mal"}),
                             [](const Commit& commit) { return commit.request.actor == "ann"; }));
}

TEST_CASE("no answer to the host's line shows a profile") {
  World world{with_duels()};
  world.run("ann", Connect{});
  const std::string answers =
      world.engine->apply_line(
          R"({"do":"queue_solo","actor":"ann","settings":{"queue":"duel"},"facts":{"profiles":{"ann":{"rating":1,"attributes":{"build":"nightly"}}}}})") +
      world.engine->apply_line(R"({"ask":"entries"})") +
      to_json(Reader::open(world.log).show({.player = "ann"}));
  CHECK_THAT(answers, mentions("Queued"));
  CHECK_THAT(answers, !mentions("nightly"));
}

TEST_CASE("the history of a match runs from its first entry to its end") {
  World world{with_duels(), memory_log(), GENERATE(MaintenancePlan{}, eager_maintenance)};
  const std::string match = play_a_slow_duel(world);
  world.run({.command = EndMatch{match}});
  queue_rated(world, "ann", 1);
  world.engine->close();
  std::vector<std::string> commands;
  for (const Commit& commit : read_all(*world.log, {.match = match}))
    commands.push_back(
        fmt::format("{} {}", commit.request.actor.str(), name_of(commit.request.command)));
  CHECK(commands == std::vector<std::string>{"ann queue_solo", "bob queue_solo", " match",
                                             " end_match", " end_match"});
  CHECK_THAT(Reader::open(world.log).history({.filter = {.match = "m9"}}).notes.at(0),
             mentions("never names a match 'm9'"));
}

TEST_CASE("stats has the waits by queue and size of party") {
  World world{with_duels()};
  play_a_slow_duel(world);
  const QueueWaits waits = Reader::open(world.log).stats({}).waits.at(0);
  CHECK(std::tuple{waits.queue, waits.party_size, waits.matched, waits.median_wait} ==
        std::tuple{"duel", 1, 2, 70s});
  for (const Filter& other : {Filter{.refused = true}, Filter{.event = "MatchFormed"}})
    CHECK(Reader::open(world.log).stats(other).waits.empty());
}

TEST_CASE("a letter about a match begins with the queueing") {
  World world{with_duels()};
  // An earlier search, at 21:00, runs out.
  REQUIRE(queue_rated(world, "ann", 1));
  world.wait(2h);
  const Filter filter{.player = "ann", .match = play_a_slow_duel(world)};
  const std::string letter =
      Reader::open(world.log, {.zone = utc()}).report(filter, Recipient::player).text;
  INFO(letter);
  CHECK_THAT(letter, mentions("You joined the queue") && mentions("The match ended") &&
                         mentions("23:00") && !mentions("21:00"));
  CHECK(letter.find("You joined the queue") < letter.find("The match ended"));
}

TEST_CASE("a fork matches an entry with the players that it has there") {
  World world{{.max_size = 2,
               .require_connection = false,
               .queues = {{"q", {.teams = 1, .team_size = 2}}}}};
  for (const char* player : {"bob", "cat"}) world.run("ann", Invite{player});
  for (const char* player : {"bob", "cat"}) world.run(player, Accept{.from = "ann"});
  REQUIRE(world.run("ann", Queue{.settings = Settings{.queue = "q"}}));
  world.wait(5s);
  const Comparison fork =
      redecide(*world.log, {.changes = {{"max_size", 3}, {"queues.q.team_size", 3}}}, utc());
  CHECK(std::pair{fork.queues.at(0).recorded.matched, fork.queues.at(0).anew.matched} ==
        std::pair<std::int64_t, std::int64_t>{1, 1});
  CHECK(fork.kinds.at(1).first.anew.text ==
        "party 1 queued for q as entry 1, with ann, bob and cat");
}

TEST_CASE("a fork matches the recorded entries again under other rules") {
  const bool is_added_later = GENERATE(false, true);
  World world{is_added_later ? Rules{} : with_duels()};
  if (is_added_later)
    world.run({.command = SetRules{{{"queues.duel.team_size", 1},
                                    {"queues.duel.rating_gap", 100},
                                    {"queues.duel.rating_step", 50}}}});
  play_a_slow_duel(world);
  const auto fork = [&](const RuleChanges& changes) {
    return redecide(*world.log, {.changes = changes}, utc());
  };

  const Comparison sooner = fork({{"queues.duel.rating_step", 200}});
  const QueueComparison& duel = sooner.queues.at(0);
  CHECK(std::tuple{duel.entries, duel.recorded.median_wait, duel.anew.median_wait} ==
        std::tuple{3, 70s, 20s});
  CHECK(std::tuple{duel.recorded.rating_gap, duel.anew.team_gap} == std::tuple{420, 420});
  CHECK(std::tuple{sooner.kinds.at(0).name, sooner.kinds.at(0).count} ==
        std::tuple{"entry: matched sooner", 2});
  CHECK(fork({{"queues.duel.rating_limit", 300}}).kinds.at(0).name ==
        "entry: matched only in the log");
  CHECK(fork({{"queues.duel.rating_step", 50}}).kinds.empty());
  CHECK(fork({{"invite_ttl", "1h"}}).kinds.empty());
  CHECK_THROWS_WITH(fork({{"queues.dual.rating_step", 1}}), mentions("no queue 'dual'"));
}

TEST_CASE("a fork under a queue's own rules gives a busy evening's matches again") {
  World world{{.queues = {{"duo", {.team_size = 2, .rating_gap = 50, .rating_step = 25}}}}};
  Dice dice{3};
  for (int index = 0; index < 300; ++index) {
    const PlayerId player = fmt::format("p{}", index);
    world.run(player, Connect{});
    world.run({player, QueueSolo{Settings{.queue = "duo"}}},
              {.profiles = {{player, 1.0 * dice.below(2000)}}});
    if (dice.chance(10)) world.run(fmt::format("p{}", dice.below(index + 1)), Disconnect{});
    world.wait(Duration{dice.below(3000)});
  }
  const Comparison same =
      redecide(*world.log, {.changes = {{"queues.duo.rating_step", 25}}}, utc());
  CHECK(same.kinds.empty());
  CHECK(same.queues.at(0).anew.matched > 200);
  const QueueComparison wider =
      redecide(*world.log, {.changes = {{"queues.duo.rating_step", 200}}}, utc()).queues.at(0);
  CHECK(wider.anew.median_wait < wider.recorded.median_wait);
  CHECK(wider.anew.rating_gap > wider.recorded.rating_gap);
}

TEST_CASE("an erasure takes a player out of profiles and matches, and the log decides the same") {
  Rules rules = with_duels();
  rules.queues["duel"].max_ping = 50;
  World world{rules, memory_log(), eager_maintenance};
  const auto queue = [&](const PlayerId& player, double rating,
                         const std::vector<AvoidedId>& avoid) {
    world.run(player, Connect{});
    REQUIRE(world.run(
        {player,
         QueueSolo{
             Settings{.queue = "duel"}, {}, Properties{.numeric_properties = {{"ping_eu", 20}}}}},
        {.profiles = {{player, rating, {{"build", rating > 5000 ? "xanadu" : "1"}}, avoid}}}));
  };
  queue("zoe", 777'123, {"yves"});
  world.run("zoe", CancelTicket{TicketId{1}});
  queue("zoe", 1000, {});
  queue("bob", 1000, {});
  queue("cat", 3000, {"zoe", "bob"});
  world.wait(1s);
  if (GENERATE(false, true)) world.engine->prune(world.now + 1ms);
  world.erase({"zoe"});

  CHECK(world.view().match_of("bob")->teams == std::vector<std::vector<PlayerId>>{{}, {"bob"}});
  CHECK(world.view().ticket_of("cat")->state == TicketState::queued);
  CHECK(world.state().profiles.find("cat")->profile.avoid == std::vector<AvoidedId>{"bob"});
  CHECK(is_sound(world));
  std::string all = fmt::to_string(fmt::join(exactly(read_all(*world.log)), "\n"));
  for_each_record(*beginning_of(*world.log).state, [&](const Record& record) {
    std::visit([&](const auto& held) { all += json_line(as_json(held)); }, record.content);
  });
  for (const char* secret : {"zoe", "yves", "xanadu", "777123"}) CHECK_THAT(all, !mentions(secret));
}

TEST_CASE("estimated statistics do not claim that nobody was matched") {
  CHECK_THAT(to_json(Statistics{.interval = 1min, .has_estimates = true}),
             mentions(R"("waits":null)"));
}

}  // namespace partylog::test
