#include <set>

#include <fmt/format.h>

#include "engine/simulation/simulator.hpp"
#include "projections/state/evolve.hpp"
#include "replay/history/tracer.hpp"
#include "replay/stats/trouble.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/random_play.hpp"

namespace partylog::test {
namespace {

std::vector<Position> positions(Log& log, const Filter& filter) {
  std::vector<Position> found;
  for (const Commit& commit : read_all(log, filter)) found.push_back(commit.position);
  return found;
}

using Company = std::set<std::pair<PlayerId, PartyId>>;

Company company_in(const State& state, const PlayerId& player) {
  Company company;
  const Party* party = state.player(player).party;
  for (const Member& member : party != nullptr ? party->members : std::vector<Member>{}) {
    if (member.id != player) company.emplace(member.id, party->id);
  }
  return company;
}

}  // namespace

TEST_CASE("property: teammates are those who were in the party, whatever was pruned") {
  check_property([] {
    const Script script = draw_script();
    World world{script.rules, memory_log(), eager_maintenance};
    Dice dice = play_all(world, script);
    const Time since = dice.among(world.commits).at;
    const Time until = std::max(since, dice.among(world.commits).at);
    if (dice.chance(40)) world.engine->prune(since);
    world.engine->close();
    const PlayerId& player = dice.among(cast());

    Company ever;
    State state;
    for (const Commit& commit : world.commits) {
      if (commit.at > until) break;
      if (commit.at >= since) ever.merge(company_in(state, player));
      evolve(state, commit);
    }
    const Company at_the_end = company_in(state, player);
    ever.insert(at_the_end.begin(), at_the_end.end());
    Company found;
    Company open;
    CommitCache commits{*world.log};
    for (const Teammate& mate : teammates(commits, player, since, until)) {
      found.emplace(mate.player, mate.party);
      if (!mate.to) open.emplace(mate.player, mate.party);
      expect(mate.from <= mate.to.value_or(until), world, "it begins before it ends");
    }
    expect(found == ever && open == at_the_end, world, "they are the same");
  });
}

TEST_CASE("a refusal belongs to the party that it concerned, also in a log of format 1") {
  const bool is_old = GENERATE(false, true);
  Rules rules = format_1_rules();
  rules.max_size = 2;
  World world{rules};
  world.gather({"cy", "di"});
  world.gather({"ann", "bob"});
  const std::string code = world.run("ann", CreateCode{}).code;
  world.wait(1s);
  const std::vector<Position> expected{*world.run("cy", Join{code}).position,
                                       *world.run("bob", Kick{"ann"}).position};
  world.run("di", Kick{"cy"});
  for (int round = 0; round < 25; ++round) world.run("ed", Invite{"ann"});
  world.run("ann", Disband{});
  world.run("bob", Leave{});
  world.engine->close();

  for (Commit& commit : world.commits) {
    if (!is_old) break;
    commit.format = 1;
    commit.party.reset();
  }
  const World stored{{}, log_of(world.commits), eager_maintenance};
  stored.engine->close();

  Log& log = *stored.log;
  const PartyId party{2};
  CHECK(positions(log, {.party = party, .refused = true}) == expected);
  CHECK(positions(log, {.party = party, .since = start + 1s, .refused = true}) == expected);
  CHECK(positions(log, {.player = "cy", .party = party}) == std::vector{expected.front()});
  const Group worst = count_groups(log, {}, Grouping::party, Groups::usual).groups.at(0);
  CHECK(std::tuple{worst.key, worst.refusals, worst.removals} == std::tuple{"2", 2, 2});
}

TEST_CASE("history and statistics narrow by event, cause, reason, origin and position") {
  const World world{Rules::coop()};
  world.gather({"ann", "bob", "cy", "di"});
  const Position left = *world.run("bob", Leave{}).position;
  const Position refused =
      *world.run({.actor = "bob", .command = Leave{}, .origin = "web"}).position;
  const Position removed =
      *world.run({.command = ForceRemove{"cy", "why"}, .origin = "op"}).position;
  Log& log = *world.log;
  CHECK(positions(log, {.event = "left"}) == std::vector{left, removed});
  CHECK(positions(log, {.cause = "removed"}) == std::vector{removed});
  CHECK(positions(log, {.event = "InviteEnded", .cause = "expired"}).empty());
  CHECK(positions(log, {.reason = Reason::not_in_party}) == std::vector{refused});
  CHECK(positions(log, {.origin = "op"}) == std::vector{removed});
  CHECK(positions(log, {.after = left - 1, .through = refused}) == std::vector{left, refused});
  CHECK_THROWS_WITH(positions(log, {.event = "Left", .cause = "declined"}), mentions("timed_out"));
  CHECK_THROWS_WITH(positions(log, {.event = "Joined", .cause = "left"}), mentions("has no cause"));

  const std::vector<Group> origins = count_groups(log, {}, Grouping::origin, Groups::usual).groups;
  REQUIRE(origins.size() == 2);
  CHECK(std::tuple{origins[0].key, origins[0].removals, origins[1].refusals} ==
        std::tuple{"op", 1, 1});
  CHECK(count_groups(log, {.event = "Left"}, Grouping::player, Groups::usual).groups.at(0).key ==
        "cy");
}

TEST_CASE("a planted mass disconnect is the first spike, with what its players had in common") {
  const auto seed = static_cast<std::uint64_t>(GENERATE(1, 2));
  World world{Rules::coop()};
  Simulator traffic{world.state(), 120, seed};
  const auto play_until = [&](Duration offset) {
    while (traffic.next_time() < start + offset) traffic.play(*world.engine);
    world.now = start + offset;
  };
  for (int pair = 0; pair < 20; ++pair) {
    const std::vector<PlayerId> players{fmt::format("a{}", pair), fmt::format("b{}", pair)};
    world.gather(players);
    world.run(players[0], SetSettings{{.region = "eu"}});
  }
  play_until(6min);
  world.engine->flush();
  const auto calm = find_spikes(*world.log, {.since = start + 1min}, {}, 5);
  CHECK(calm.spikes.empty());
  for (int pair = 0; pair < 20; ++pair) {
    for (const char* side : {"a", "b"})
      world.run(
          {.actor = fmt::format("{}{}", side, pair), .command = Disconnect{}, .origin = "edge-3"});
  }
  play_until(10min);
  world.engine->flush();

  const auto traits_of = [](const Spike& spike) {
    std::string text;
    for (const Trait& trait : spike.traits) text += trait.kind + " " + trait.value + ";";
    return text;
  };
  const Spikes found = find_spikes(*world.log, {}, {}, 2);
  REQUIRE(found.spikes.size() == 2);
  const bool is_drop_first = found.spikes[0].since < found.spikes[1].since;
  const Spike& drop = found.spikes[is_drop_first ? 0 : 1];
  const Spike& eviction = found.spikes[is_drop_first ? 1 : 0];
  CHECK(drop.since == start + 6min);
  CHECK(label_of(drop.surges.at(0)) == "Disconnected");
  CHECK((drop.players >= 40 && drop.parties >= 20));
  CHECK_THAT(traits_of(drop), mentions("origin edge-3;") && mentions("region eu;"));
  CHECK(eviction.since == start + 8min);
  CHECK_THAT(traits_of(eviction), mentions("offline_since 2026-03-01T21:06:00"));
  // A narrow window is still measured against the rest of the log.
  CHECK(find_spikes(*world.log, {.since = drop.since, .until = drop.until}, {}, 5).spikes.size() ==
        1);
}

}  // namespace partylog::test
