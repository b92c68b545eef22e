#include "engine/simulation/simulator.hpp"

#include <set>

#include <partylog/engine/configuration.hpp>
#include <partylog/replay/redecide.hpp>

#include "engine/validation.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/world.hpp"

namespace partylog::test {

TEST_CASE("simulated traffic looks like play under every preset, and decides the same again") {
  const std::string name = GENERATE("lobby", "casual", "strict", "coop", "ranked");
  INFO(name);
  World world{preset(name)};
  simulate(world, 60, 8000);

  const EngineStats stats = world.engine->stats();
  CHECK(stats.refused > 8000 / 100);
  CHECK(stats.refused < 8000 / 4);
  std::set<std::string_view> happened;
  for (const Commit& commit : world.commits) {
    if (needs_actor(commit.request.command))
      REQUIRE_NOTHROW(validate(commit.request, world.state()));
    for (const Event& event : commit.events) happened.insert(name_of(event));
  }
  for (const char* event : {"Disconnected", "Joined", "Left", "Kicked", "Promoted", "Disbanded",
                            "CodeUsed", "Matched"}) {
    INFO(event);
    CHECK(happened.contains(event));
  }
  for (const char* event : {"Configured", "RequestEnded", "Banned", "DataChanged",
                            "MemberDataChanged", "ReadyCheckEnded"}) {
    INFO(event);
    CHECK(happened.contains(event) == (name == "lobby"));
  }
  const Comparison comparison = redecide(*world.log);
  CHECK(comparison.divergences() == 0);
  // The first commit and the counts of refusals are no decisions.
  const auto counts = std::ranges::count(world.commits, "count_refusals", [](const Commit& commit) {
    return name_of(commit.request.command);
  });
  CHECK(comparison.decided == std::ssize(world.commits) - 1 - counts);
}

TEST_CASE("simulated players go through queues and matches, and the log decides the same again") {
  Rules rules = preset(GENERATE("lobby", "ranked"));
  rules.queues["duo"] = {.team_size = 2,
                         .rating_gap = 100,
                         .rating_step = 50,
                         .max_ping = 60,
                         .ping_step = 20,
                         .same = {"build"},
                         .accept_within = 40s};
  rules.queues["raid"] = {.teams = 1, .team_size = 4, .min_team_size = 2};
  World world{rules, memory_log(), {.index = {16, 8, 8}, .snapshot_commits = 2000}};
  simulate(world, 120, 12'000);
  std::set<std::string_view> happened;
  for (const Commit& commit : world.commits) {
    CHECK_FALSE((is_by_matcher(commit.request) && commit.refusal));
    for (const Event& event : commit.events) happened.insert(name_of(event));
  }
  for (const char* event : {"MatchStarted", "MatchDataChanged", "MatchEntered", "MatchFilled",
                            "MatchEnded", "EntryWaited"}) {
    INFO(event);
    CHECK(happened.contains(event));
  }
  CHECK(is_sound(world));
}

TEST_CASE("the same seed simulates the same commits") {
  const auto played = [](std::uint64_t seed) {
    World world{Rules::ranked()};
    simulate(world, 20, 1000, seed);
    return exactly(world.commits);
  };
  CHECK((played(7) == played(7)));
  CHECK((played(7) != played(8)));
}

}  // namespace partylog::test
