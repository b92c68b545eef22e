#include <numeric>
#include <set>

#include <partylog/engine/configuration.hpp>

#include "engine/config/rule_text.hpp"
#include "engine/matching/agenda.hpp"
#include "engine/tuning.hpp"
#include "projections/state/invariants.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/random_play.hpp"
#include "tests/support/stored_text.hpp"

namespace partylog::test {
namespace {

/// A party, with the same profile and pings for each of its players.
struct Squad {
  int size = 1;
  double rating = 0;
  std::map<std::string, double> pings{};
  std::string build = "1";
  /// The place of an earlier or later group.
  std::optional<std::size_t> avoids{};
  Time queued_at{};
};

/// A world with the queue `q`. Its n-th group is entry n + 1.
class Arena {
 public:
  explicit Arena(const QueueRules& queue)
      : queue(queue),
        world({.max_size = 8,
               .require_connection = false,
               .ticket_ttl = never,
               .queues = {{"q", queue}}}) {}

  static PlayerId player_of(std::size_t group, int place = 0) {
    return fmt::format("g{}-{}", group, place);
  }

  Result add(Squad group) {
    const std::size_t index = groups.size();
    const PlayerId leader = player_of(index);
    Properties properties;
    for (const auto& [region, ping] : group.pings)
      properties.numeric_properties["ping_" + region] = ping;
    Facts facts;
    world.run(leader, Create{.access = PartyAccess::open});
    for (int place = 0; place < group.size; ++place) {
      const PlayerId player = player_of(index, place);
      if (place > 0) world.run(player, Enter{.player = leader});
      facts.profiles.push_back({player, group.rating, {{"build", group.build}}});
      if (group.avoids) facts.profiles.back().avoid = {player_of(*group.avoids)};
      world.run(player, SetReady{true, properties});
    }
    group.queued_at = world.now;
    Result result = world.run({leader, Queue{Settings{.queue = "q"}}}, facts);
    if (result) groups.push_back(group);
    if (!result) world.run(leader, Disband{});
    return result;
  }

  Arena& with(std::initializer_list<Squad> more) {
    for (const Squad& group : more) REQUIRE(add(group));
    world.wait(1s);
    return *this;
  }

  using Teams = std::vector<std::vector<std::size_t>>;

  static Teams teams_of(const Match& match) {
    Teams teams;
    for (const std::vector<EntryId>& team : match.teams) {
      teams.emplace_back();
      for (const EntryId entry : team)
        teams.back().push_back(static_cast<std::size_t>(number(entry) - 1));
    }
    return teams;
  }

  std::vector<Teams> matches() const {
    std::vector<Teams> all;
    for_each_of<Match>(world.commits, [&](const Match& match) { all.push_back(teams_of(match)); });
    return all;
  }

  /// The regions in which these groups may meet at `time`, by their worst ping. It is written from
  /// docs/queues.md, and shares nothing with the matcher.
  std::multimap<double, std::string> regions_for(const std::vector<std::size_t>& all,
                                                 Time time) const {
    const std::int64_t steps = (time - groups[std::ranges::min(all)].queued_at) / queue.widen_every;
    const auto allowed = [&](std::optional<int> start, int step, std::optional<int> limit) {
      return static_cast<double>(
          start ? std::min<std::int64_t>(*start + step * steps, limit.value_or(1 << 30)) : 1 << 30);
    };
    for (const std::size_t one : all) {
      for (const std::size_t other : all) {
        if (groups[one].rating - groups[other].rating >
                allowed(queue.rating_gap, queue.rating_step, queue.rating_limit) ||
            (one != other && groups[one].avoids == other) ||
            (!queue.same.empty() && groups[one].build != groups[other].build))
          return {};
      }
    }
    if (!queue.max_ping) return {{0, ""}};
    std::multimap<double, std::string> regions;
    for (const std::string region : {"eu", "na"}) {
      double worst = 0;
      for (const std::size_t group : all)
        worst = std::max(
            worst, groups[group].pings.contains(region) ? groups[group].pings.at(region) : 1e18);
      if (worst <= allowed(queue.max_ping, queue.ping_step, queue.ping_limit))
        regions.emplace(worst, region);
    }
    return regions;
  }

  bool are_teams(const std::vector<int>& loads, std::size_t oldest, Time time) const {
    const bool has_waited = time - groups[oldest].queued_at >= queue.fill_wait;
    const auto [least, most] = std::ranges::minmax(loads);
    return most <= queue.team_size && most - least <= 1 &&
           least >= (has_waited ? queue.min_team_size.value_or(queue.team_size) : queue.team_size);
  }

  /// Tries every way to put `all` from `next` on into teams.
  bool can_split(const std::vector<std::size_t>& all, std::size_t next, std::vector<int>& loads,
                 Time time) const {
    if (next == all.size()) return are_teams(loads, all.front(), time);
    return std::ranges::any_of(loads, [&](int& load) {
      load += groups[all[next]].size;
      const bool can = load <= queue.team_size && can_split(all, next + 1, loads, time);
      load -= groups[all[next]].size;
      return can;
    });
  }

  bool has_a_match_left(Time time) const {
    const std::vector<const Entry*> waiting = world.view().entries();
    for (unsigned subset = 1; subset < 1U << waiting.size(); ++subset) {
      std::vector<std::size_t> all;
      int players = 0;
      for (unsigned index = 0; index < waiting.size(); ++index) {
        if ((subset >> index & 1U) != 0)
          players += groups[all.emplace_back(number(waiting[index]->id) - 1)].size;
      }
      std::vector<int> loads(static_cast<std::size_t>(queue.teams));
      if (players <= queue.teams * queue.team_size && can_split(all, 0, loads, time) &&
          !regions_for(all, time).empty())
        return true;
    }
    return false;
  }

  void expect_within_rules(const Match& match, Time time) const {
    std::vector<std::size_t> all;
    std::vector<int> loads;
    for (const std::vector<std::size_t>& team : teams_of(match)) {
      loads.emplace_back();
      for (const std::size_t group : team) loads.back() += groups[all.emplace_back(group)].size;
    }
    const auto regions = regions_for(all, time);
    expect(std::ssize(loads) == queue.teams && are_teams(loads, std::ranges::min(all), time), world,
           "the teams have the right sizes");
    expect(!regions.empty() && regions.begin()->second == match.region, world,
           "the match is allowed, and in its best region");
  }

  QueueRules queue;
  World world;
  std::vector<Squad> groups;
};

using AllTeams = std::vector<Arena::Teams>;

QueueRules demanding_queue(Dice& dice) {
  QueueRules queue{.teams = dice.one_of({1, 2, 2, 3}),
                   .team_size = dice.one_of({1, 2, 3, 4, 5}),
                   .fill_wait = 7s,
                   .widen_every = 3s};
  if (dice.chance(40)) queue.min_team_size = 1 + dice.below(queue.team_size);
  if (dice.chance(70))
    queue.rating_gap = 50, queue.rating_step = dice.one_of({0, 40}), queue.rating_limit = 250;
  if (dice.chance(40)) queue.max_ping = 50, queue.ping_step = dice.one_of({0, 20});
  if (dice.chance(20)) queue.same = {"build"};
  return queue;
}

Squad random_group(Dice& dice, const Arena& arena) {
  Squad group{.size = dice.chance(40) ? 1 : 1 + dice.below(arena.queue.team_size),
              .rating = dice.below(30) * 10.0,
              .build = dice.chance(80) ? "1" : "2"};
  for (const char* region : {"eu", "na"}) {
    if (dice.chance(85)) group.pings[region] = dice.below(100);
  }
  if (dice.chance(30))
    group.avoids =
        arena.groups.size() + 2 -
        static_cast<std::size_t>(dice.below(std::min<std::size_t>(arena.groups.size() + 3, 8)));
  return group;
}

}  // namespace

TEST_CASE("property: every match meets its queue's rules, and among 12 entries none is missed") {
  check_property([] {
    const Script script = draw_script();
    Dice dice{script.steps.empty() ? 0 : script.steps.front()};
    Arena arena{demanding_queue(dice)};
    World& world = arena.world;
    for (std::size_t round = 0; round < std::min<std::size_t>(script.steps.size(), 12); ++round) {
      for (int left = dice.one_of({0, 1, 1, 3, 14}); left > 0; --left)
        arena.add(random_group(dice, arena));
      if (dice.chance(10)) world.reopen();
      world.wait(dice.one_of<Duration>({0ms, 0ms, 1234ms, 5s}));
      // Cancelling brings a queue that was searched in part back to one that has to be complete.
      while (world.state().entries.size() > limits::fully_searched_entries)
        world.run(dice.among(world.view().entries())->tickets.front().player, CancelQueue{});
      const Time before = world.now;
      world.wait(1s);
      expect(!arena.has_a_match_left(before), world, "brute force finds no match");
    }
    check_invariants(world.state());
    std::set<EntryId> matched;
    for (const Commit& commit : world.commits) {
      for_each_of<Match>(commit, [&](const Match& match) {
        expect(!commit.refusal, world, "the matcher's match is accepted");
        arena.expect_within_rules(match, commit.at);
        for (const EntryId entry : match.entries)
          expect(matched.insert(entry).second, world, "no entry is in two matches");
      });
    }
  });
}

TEST_CASE("parties of 4, 4 and 2 are no two teams of five") {
  Arena arena{{.team_size = 5}};
  CHECK(arena.with({{4}, {4}, {2}}).matches().empty());
  CHECK(arena.with({{3}, {1}}).matches() == AllTeams{{{0, 4}, {2, 3}}});
}

TEST_CASE("the oldest entry is served first, with the closest rating") {
  CHECK(Arena{{.team_size = 1}}.with({{1, 1000}, {1, 1300}, {1, 1290}, {1, 1100}}).matches() ==
        AllTeams{{{0}, {3}}, {{1}, {2}}});
  // The two newcomers suit each other better, and one of them is all that the oldest can get.
  Arena arena{{.team_size = 1, .rating_gap = 100}};
  CHECK(arena.with({{1, 1000}}).with({{1, 1110}, {1, 1100}}).matches() == AllTeams{{{0}, {2}}});
}

TEST_CASE("a busy queue holds uneven teams back for a better match, but not for a second") {
  const bool is_busy = GENERATE(false, true);
  const bool comes_better = GENERATE(false, true);
  Arena arena{{.team_size = 1, .rating_gap = 100}};
  arena.world.wait(pass_from(arena.world.now, uneven_interval) - arena.world.now);
  REQUIRE((arena.add({1, 1000}) && arena.add({1, 1090})));
  for (int loner = 1; is_busy && loner <= 12; ++loner) REQUIRE(arena.add({1, 10'000.0 * loner}));
  arena.world.wait(300ms);
  CHECK(arena.matches().empty() == is_busy);
  if (comes_better) REQUIRE(arena.add({1, 1005}));
  arena.world.wait(700ms);
  CHECK(arena.matches() == AllTeams{{{0}, {is_busy && comes_better ? 14U : 1U}}});
}

TEST_CASE("teams get close mean ratings, and next parties of like size") {
  CHECK(Arena{{.team_size = 2}}.with({{1, 10}, {1, 20}, {1, 30}, {1, 40}}).matches() ==
        AllTeams{{{0, 3}, {1, 2}}});
  const Arena::Teams teams =
      Arena{{.team_size = 4}}.with({{2}, {2}, {1}, {1}, {1}, {1}}).matches().at(0);
  CHECK((teams.at(0).size() == 3 && teams.at(1).size() == 3));
}

TEST_CASE("large matches are filled and balanced") {
  const auto [teams, team_size] = GENERATE(table<int, int>({{100, 1}, {25, 4}, {2, 64}, {1, 200}}));
  Arena arena{{.teams = teams, .team_size = team_size}};
  Dice dice{7};
  // Trios are many, and need the few who are alone.
  for (int players = 0; players < 3 * teams * team_size; players += arena.groups.back().size)
    arena.add(
        {std::min(team_size, dice.one_of({1, 2, 2, 3, 3, 3, 3, 4, 4})), 1.0 * dice.below(1000)});
  arena.world.wait(1s);
  const AllTeams matches = arena.matches();
  REQUIRE_FALSE(matches.empty());
  std::vector<double> means;
  for (const std::vector<std::size_t>& team : matches.front()) {
    TeamLoad load;
    for (const std::size_t group : team)
      load = {load.players + arena.groups[group].size,
              load.ratings + arena.groups[group].size * arena.groups[group].rating};
    CHECK(load.players == team_size);
    means.push_back(load.ratings / load.players);
  }
  if (teams == 2) CHECK(std::abs(means[0] - means[1]) < 1);
}

TEST_CASE("a rare size is found among many entries that cannot play") {
  Arena arena{{.team_size = 5, .rating_gap = 500}};
  arena.add({1, 1400});
  for (int party = 0; party < 200; ++party) arena.add({4, 1000});
  CHECK(arena.with({}).matches().empty());
  CHECK(arena.with({{1, 1000}}).matches() == AllTeams{{{0, 1}, {2, 201}}});
}

TEST_CASE("backfill comes before a new match, keeps the rules, and evens the teams") {
  Arena arena{{.team_size = 3, .min_team_size = 1, .fill_wait = 0s, .rating_gap = 100}};
  arena.with({{1, 1000}, {1, 1000, {}, "1", 4}});
  REQUIRE(arena.world.run({.command = Backfill{arena.world.view().matches().at(0)->id}}));
  // A pair alone would make it three against one.
  CHECK(arena.with({{2, 1000}, {1, 1500}}).matches().size() == 1);
  arena.world.run(Arena::player_of(3), CancelQueue{});
  CHECK(arena.with({{1, 1000}, {2, 1050}}).matches().at(1) == Arena::Teams{{2}, {5}});
  CHECK_FALSE(arena.world.view().matches().at(0)->backfilling);
  CHECK(arena.world.view().ticket_of(Arena::player_of(4))->state == TicketState::queued);
}

TEST_CASE("taking up the waiting entries stops when tick's budget is spent") {
  Arena arena{{.team_size = 1, .rating_gap = 0}};
  for (int index = 0; index < 100; ++index) arena.add({1, 10.0 * index});
  arena.with({});
  World& world = arena.world;
  const bool is_restart = GENERATE(false, true);
  const auto ticks_after = [&](const RuleChanges& changes) {
    world.run({.command = SetRules{changes}});
    if (is_restart) world.reopen();
    world.now += 1s;
    int ticks = 1;
    while (!world.engine->tick(0us)) ++ticks;
    world.engine->flush();
    return ticks;
  };
  if (!is_restart) CHECK(ticks_after({{"invite_ttl", "90s"}}) == 1);
  const int ticks = ticks_after({{"queues.q.rating_gap", 10}});
  CHECK((ticks > 100 && ticks < 400));
  CHECK(arena.matches().size() == 50);
}

TEST_CASE("a profile comes from the facts, or else from the hook, and its failure refuses") {
  std::vector<std::string> errors;
  const auto hook = [](const PlayerId& player) {
    if (player == "thrower") throw std::runtime_error("the database is down");
    return Profile{.rating = player == "odd" ? NAN : 1500, .avoid = {PlayerId{"zed"}}};
  };
  Engine engine = Engine::open(
      memory_log(),
      {.rules = Rules{.require_connection = false, .queues = {{"q", {.team_size = 5}}}},
       .hooks = {.profile = hook},
       .on_error = [&](std::string_view error) { errors.emplace_back(error); }});
  const QueueSolo queue{Settings{.queue = "q"}};
  CHECK(engine.execute("thrower", queue).reason() == Reason::no_profile);
  CHECK(engine.execute("odd", queue).reason() == Reason::no_profile);
  CHECK_THAT(errors.at(1), mentions("rating must be"));
  CHECK(engine.execute("ann", queue));
  CHECK(engine.execute({"thrower", queue}, {.profiles = {{"thrower", 7}}}));
  CHECK(engine.state().profiles.find("ann")->profile.rating == 1500);
  CHECK(engine.state().profiles.find("thrower")->profile.rating == 7);
}

TEST_CASE("a member who plays needs no heartbeat until the match ends") {
  Rules rules = Rules::ranked();
  rules.require_ready = false;
  rules.queues["q"] = {.teams = 1, .team_size = 2};
  World world{rules};
  world.gather({"ann", "bob"});
  world.run("ann", Queue{Settings{.queue = "q"}});
  world.wait(1s);
  world.run("bob", Heartbeat{});
  world.wait(10min);
  world.reopen();
  world.wait(10min);
  REQUIRE(world.run({.command = EndMatch{world.view().match_of("bob")->id}}));
  world.wait(29s);
  CHECK(world.view().members("ann").size() == 2);
  world.wait(1s);
  CHECK(world.view().parties().empty());
}

TEST_CASE("a queue's rules read the same from a file, from flags and from JSON") {
  const Rules wanted{.queues = {{"Ranked-5",
                                 {.team_size = 5,
                                  .party_sizes = {1, 2, 5},
                                  .rating_gap = 100,
                                  .same = {"build", "os"},
                                  .accept_within = 15s}}}};
  const auto from_file = [](const std::string& toml) {
    return with_changes({}, parse_rules_file(toml).changes);
  };
  CHECK(from_file("[queues.Ranked-5] # v1.2.3.4.5.6.7.8.9.10\r\nteam_size = 5\r\nparty_sizes = [1, "
                  "2,\n5,]\nRating_Gap = 100\nsame = ['build', \"os\"]\naccept_within = '15s'") ==
        wanted);
  CHECK(from_file(to_toml(wanted)) == wanted);
  RuleChanges flags;
  for (const char* flag : {"team_size=5", "party_sizes=1, 2,5", "rating_gap= 100",
                           "same=[build,os]", "accept_within=15s"})
    add_assignment(flags, std::string{"queues.Ranked-5."} + flag);
  CHECK(with_changes({}, flags) == wanted);
  const Request request = parse_request(
      R"({"do":"set_rules","rules":{"queues.Ranked-5.team_size":5,"queues":{"Ranked-5":
    {"party_sizes":[1,2,5],"rating_gap":100,"same":["build","os"],"accept_within":"15s"}}}})");
  CHECK(with_changes({}, std::get<SetRules>(request.command).rules) == wanted);
  CHECK(with_changes(wanted, {{"queues.Ranked-5", "none"}}) == Rules{});
  CHECK_FALSE(with_changes(wanted, {{"queues.Ranked-5.rating_gap", "none"}})
                  .queues.at("Ranked-5")
                  .rating_gap);
}

TEST_CASE("a bad rule of a queue is named") {
  const auto [toml, message] = GENERATE(table<std::string, std::string>({
      {"", "queues.q: give its team_size"},
      {"teams = 2", "queues.q: give its team_size"},
      {"team_size = 5\nparty_sizes = [1, 6]",
       "queues.q: each of party_sizes must be from 1 to 5, not 6"},
      {"team_size = 5\nparty_sizes = [3, 4]", "no team can hold a party of 3"},
      {"team_size = 5\nparty_sizes = [5]", "larger than max_size, 4"},
      {"team_size = 3\nteams = 100", "more than the 256 players"},
      {"team_size = 1\nteams = 0", "teams must be from 1 to 100"},
      {"team_size = 2\nmin_team_size = 3", "min_team_size must be from 1 to 2"},
      {"team_size = 2\nrating_step = 3", "rating_step and rating_limit need rating_gap"},
      {"team_size = 2\nmax_ping = 50\nping_limit = 40", "ping_limit must be from 50"},
      {"team_size = 2\nwiden_every = '0s'", "widen_every must be at least 1s"},
      {"team_size = 2\nsame = ['Build']", "same: the key 'Build'"},
      {"team_size = 2.5", "line 2"},
      {"teamsize = 2", "team_size"},
      {"team_size = 2\nmax_size = 5", "rule of a queue"},
      {"team_size = 2\n[queues.'a b']\nteam_size = 1", "the queue's name 'a b'"},
  }));
  CHECK_THROWS_WITH(with_changes({}, parse_rules_file("[queues.q]\n" + toml).changes),
                    mentions(message));
}

TEST_CASE("backfill seats an entry beside a team that is larger than new rules allow") {
  Arena arena{{.team_size = 3}};
  const World& world = arena.with({{3}, {3}}).world;
  for (int place = 0; place < 3; ++place) world.run(Arena::player_of(1, place), LeaveMatch{});
  REQUIRE(world.run({.command = Backfill{world.view().matches().at(0)->id}}));
  REQUIRE(world.run({.command = SetRules{{{"queues.q.team_size", 2}}}}));
  arena.with({{1}});
  CHECK(world.view().match_of(Arena::player_of(2)));
}

TEST_CASE("an entry that returns to the last queue after its removal fails at once") {
  Arena arena{{.team_size = 1, .accept_within = 30s}};
  World& world = arena.with({{1}, {1}}).world;
  REQUIRE(world.run({.command = SetRules{{{"queues.q", "none"}}}}));
  world.wait(1s);
  REQUIRE(world.run(Arena::player_of(0), DeclineMatch{}));
  world.wait(1s);
  CHECK(world.view().ticket_of(Arena::player_of(1)) == nullptr);
}

TEST_CASE("a backfill cannot take a match's data past its limit") {
  Arena arena{{.team_size = 2, .min_team_size = 1, .matcher = MatchedBy::host}};
  const World& world = arena.with({{1}, {1}, {1}}).world;
  TextMap data;
  while (data.size() < limits::data_keys) data[std::to_string(data.size())] = "x";
  REQUIRE(world.run(
      {.command = Match{.match = "m", .data = data, .teams = {{EntryId{1}}, {EntryId{2}}}}}));
  REQUIRE(world.run({.command = Backfill{"m"}}));
  const Match filling{.match = "m", .data = {{"more", "x"}}, .teams = {{EntryId{3}}, {}}};
  CHECK(world.run({.command = filling}).reason() == Reason::too_much_data);
}

TEST_CASE("a party that queued under `same` is decided alike as its players are erased in turn") {
  Arena arena{{.team_size = 2, .same = {"build"}}};
  const World& world = arena.with({{.size = 2, .build = "their secret"}}).world;
  for (int place = 0; place < 2; ++place) {
    world.erase({Arena::player_of(0, place)});
    CHECK(is_sound(world));
  }
  CHECK_THAT(stored_text(*world.log), !mentions("secret"));
}

TEST_CASE("a match outlasts the erasure of the one player who had typed its region") {
  World world{{.require_connection = false, .queues = {{"q", {.team_size = 1, .max_ping = 99}}}}};
  const Properties pings{.numeric_properties = {{"ping_eu", 20}}};
  world.run("ann",
            QueueSolo{.settings = Settings{.region = "eu", .queue = "q"}, .properties = pings});
  world.run("bob", QueueSolo{.settings = Settings{.queue = "q"}, .properties = pings});
  world.wait(1s);
  world.erase({"ann"});
  REQUIRE(world.view().matches().size() == 1);
  CHECK(world.view().matches().front()->region == "eu");
}

}  // namespace partylog::test
