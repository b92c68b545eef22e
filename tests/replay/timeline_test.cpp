#include "replay/report/timeline.hpp"

#include <set>

#include <partylog/replay/reader.hpp>

#include "projections/json.hpp"
#include "projections/state/evolve.hpp"
#include "replay/report/chart.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/random_play.hpp"

namespace partylog::test {
namespace {

using Conditions = std::set<std::tuple<PlayerId, Condition, std::optional<PartyId>>>;

Conditions drawn_at(const std::vector<Lane>& lanes, Time time) {
  Conditions drawn;
  for (const Lane& lane : lanes) {
    for (const auto& [condition, party, from, to] : lane.spans) {
      if (from.value_or(time) <= time && time < to.value_or(Time::max()))
        drawn.emplace(lane.player, condition, party);
    }
  }
  return drawn;
}

Conditions conditions_in(const View& state, const std::vector<PlayerId>& players) {
  Conditions held;
  for (const PlayerId& player : players) {
    bool is_online = state.is_online(player);
    if (const Party* party = state.party_of(player)) {
      held.emplace(player, Condition::member, party->id);
      if (party->leader == player) held.emplace(player, Condition::leader, party->id);
      is_online = std::ranges::find(party->members, player, &Member::id)->online;
    }
    if (!is_online) held.emplace(player, Condition::offline, std::nullopt);
    const Ticket* ticket = state.ticket_of(player);
    if (ticket != nullptr && ticket->state == TicketState::queued)
      held.emplace(player, Condition::queued, std::nullopt);
  }
  return held;
}

/// Calls `check` with the state of the whole fold at each time of the window that has a commit.
void for_each_moment(const World& world, Time since, Time until,
                     const std::function<void(const View&)>& check) {
  const auto state = std::make_shared<State>();
  for (auto commit = world.commits.begin(); commit != world.commits.end(); ++commit) {
    evolve(*state, *commit);
    const bool is_last = commit + 1 == world.commits.end() || commit[1].at > commit->at;
    if (is_last && since <= commit->at && commit->at <= until) check(View{state});
  }
}

}  // namespace

TEST_CASE("property: a timeline draws what the state held, in any window, whatever was pruned") {
  check_property([] {
    const Script script = draw_script();
    World world{script.rules, memory_log(), eager_maintenance};
    RandomPlay play{world};
    Dice dice{script.steps.size()};
    for (const std::uint64_t seed : script.steps) {
      play.play(seed);
      if (dice.chance(2)) world.wait(50h);
    }
    const Time since = dice.among(world.commits).at;
    const Time until = std::max(since, dice.among(world.commits).at);
    if (dice.chance(40)) world.engine->prune(since);
    world.engine->close();

    for (const PlayerId& player : cast()) {
      const Timeline drawn = timeline(*world.log, {player, {}, since, until}, utc());
      for_each_moment(world, since, until, [&](const View& state) {
        Conditions held = conditions_in(state, state.members(player));
        // A player who is idle all through the window has no timeline.
        if (drawn.lanes.empty()) held.erase({player, Condition::offline, std::nullopt});
        expect(drawn_at(drawn.lanes, state.time()) == held, world,
               "it is right at " + to_string(state.time()) + " for " + player.str());
      });
    }
    const PartyId id{1 + dice.below(1 + static_cast<int>(number(world.state().last.party)))};
    const Timeline drawn = timeline(*world.log, {{}, id, since, until}, utc());
    for_each_moment(world, since, until, [&](const View& state) {
      const Party* party = state.party(id);
      const auto members =
          party != nullptr ? state.members(party->leader) : std::vector<PlayerId>{};
      expect(drawn_at(drawn.lanes, state.time()) == conditions_in(state, members), world,
             "it is right at " + to_string(state.time()) + " for a party");
    });
  });
}

TEST_CASE("property: the lanes of a report draw what the state held") {
  check_property([] {
    const Script script = draw_script();
    World world{script.rules, memory_log(), eager_maintenance};
    Dice dice = play_all(world, script);
    world.engine->close();
    const Filter filter{.player = dice.among(cast()), .since = dice.among(world.commits).at};
    CommitCache commits{*world.log};
    const Chart chart = chart_of(commits, filter, utc(), {});
    std::vector<PlayerId> players;
    std::ranges::transform(chart.lanes, std::back_inserter(players), &Lane::player);
    for_each_moment(world, chart.from, chart.to, [&](const View& state) {
      const Conditions drawn = drawn_at(chart.lanes, state.time());
      expect(std::ranges::includes(conditions_in(state, players), drawn), world,
             "all that it draws is right at " + to_string(state.time()));
      expect(std::ranges::includes(drawn, conditions_in(state, state.members(*filter.player))),
             world, "it has the player's whole party at " + to_string(state.time()));
    });
  });
}

TEST_CASE("a timeline shows a member as offline however long ago they dropped") {
  World world{Rules::strict()};
  for (const char* player : {"ann", "bob", "cy"}) world.run(player, Connect{});
  world.run("ann", Create{.access = PartyAccess::request});
  world.run("cy", Create{});
  world.run("bob", AskToJoin{PartyId{1}});
  world.run("bob", Disconnect{});
  world.wait(1h);
  world.run("cy", Invite{"bob"});
  world.wait(72h);
  REQUIRE(world.run("ann", Approve{"bob"}));
  world.wait(48h);
  REQUIRE(world.run("ann", SetData{{{"map", "dunes"}}}));
  const Timeline drawn = timeline(*world.log, {.party = PartyId{1}, .since = world.now}, utc());
  CHECK(drawn_at(drawn.lanes, world.now).contains({"bob", Condition::offline, std::nullopt}));
}

TEST_CASE("a timeline needs no state after its story has ended") {
  World world{Rules::casual(), memory_log(), eager_maintenance};
  world.gather({"ann", "bob"});
  world.run("bob", Disconnect{});
  const Position end = *world.run("ann", Disconnect{}).position;
  for (int day = 0; day < 5; ++day) {
    world.wait(24h);
    world.run({.command = Resume{}});
    world.run("cy", Connect{});
  }
  world.engine->close();
  for (const TimelineQuestion& question :
       {TimelineQuestion{.player = "ann"}, TimelineQuestion{.party = PartyId{1}}}) {
    Position last{};
    timeline(*world.log, question, utc(), [&](Position reached, Position) { last = reached; });
    CHECK(last > Position{});
    CHECK(last <= end);
  }
}

TEST_CASE("a timeline is of one subject") {
  const World world;
  CHECK_THROWS_WITH(timeline(*world.log, {}, utc()), mentions("either a player or a party"));
  CHECK_THROWS_WITH(timeline(*world.log, {"ann", PartyId{1}}, utc()), mentions("either"));
  CHECK_THROWS_WITH(Reader::open(world.log).timeline({"ann", {}, start + 1s, start}),
                    mentions("`since` is after `until`"));
}

TEST_CASE("property: a party's state has the invites that show lists for it") {
  check_property([] {
    const Script script = draw_script();
    World world{script.rules};
    play_all(world, script);
    const Reader reader = Reader::open(world.log);
    for (PartyId party{1}; party <= world.state().last.party; party = party + 1) {
      for (const HistoryLine& line : reader.history({.filter = {.party = party}, .states = true})) {
        expect(invites_json(line.after.value().invites) ==
                   invites_json(reader.show({.moment = {line.position}, .party = party}).invites),
               world, "they are the same");
      }
    }
  });
}

TEST_CASE("a timeline of many teammates keeps those who stayed longest") {
  World world{{.max_size = 3}};
  world.gather({"ann", "regular"});
  for (std::size_t guest = 0; guest < limits::timeline_lanes; ++guest) {
    const PlayerId id{"guest" + std::to_string(guest)};
    world.run(id, Connect{});
    world.run("ann", Invite{.target = id});
    REQUIRE(world.run(id, Accept{.from = "ann"}));
    world.wait(guest < 2 ? 1s : 2s);
    world.run("ann", Kick{id});
  }
  const Timeline drawn = timeline(*world.log, {.player = "ann"}, utc());
  CHECK(drawn.players_left_out == 2);
  CHECK(drawn.lanes.at(1).player == "regular");
  CHECK(drawn.lanes.at(2).player == "guest2");
  CHECK(drawn.marks.size() == limits::timeline_lanes);
}

}  // namespace partylog::test
