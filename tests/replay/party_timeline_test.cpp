#include "replay/report/party_timeline.hpp"

#include <set>

#include "projections/json.hpp"
#include "projections/state/evolve.hpp"
#include "replay/past/party_state.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/random_play.hpp"

namespace partylog::test {
namespace {

using Conditions = std::set<std::tuple<PlayerId, Condition, PartyId>>;

/// Of those who are in a party. How the others are away is not in the state.
Conditions drawn_at(const PartyTimeline& timeline, Time time) {
  Conditions drawn;
  for (const PartyTimeline::Lane& lane : timeline.lanes) {
    const auto covers = [&](const Span& span) { return span.from <= time && time < span.to; };
    const bool is_member = std::ranges::any_of(lane.spans, [&](const Span& span) {
      return span.condition == Condition::member && covers(span);
    });
    for (const Span& span : lane.spans) {
      if (covers(span) && timeline.from <= time && time <= timeline.to &&
          (is_member || span.condition == Condition::queued))
        drawn.emplace(lane.player, span.condition, span.party);
    }
  }
  return drawn;
}

Conditions conditions_in(const State& state, const Filter& filter) {
  Conditions held;
  if (filter.player && state.player(*filter.player).is_queued())
    held.emplace(*filter.player, Condition::queued, PartyId{});
  const Party* party = filter.player ? state.player(*filter.player).party
                                     : state.parties.find(filter.party.value_or(PartyId{}));
  if (party == nullptr) return held;
  held.emplace(party->leader, Condition::leader, party->id);
  for (const Member& member : party->members) {
    held.emplace(member.id, Condition::member, party->id);
    if (!member.online) held.emplace(member.id, Condition::offline, PartyId{});
    if (state.player(member.id).is_queued()) held.emplace(member.id, Condition::queued, PartyId{});
  }
  return held;
}

}  // namespace

TEST_CASE("property: a timeline draws what the state held, whatever was pruned") {
  check_property([] {
    const Script script = draw_script();
    World world{script.rules, memory_log(), eager_maintenance};
    Dice dice = play_all(world, script);
    Filter filter{.since = dice.among(world.commits).at};
    if (dice.chance(40)) world.pipeline->prune(filter.since.value_or(start));
    world.pipeline->close();
    if (dice.chance(60)) {
      filter.player = dice.among(cast());
    } else {
      filter.party =
          PartyId{1 + dice.below(1 + static_cast<int>(number(world.state().last.party)))};
    }
    const PartyTimeline timeline = party_timeline(*world.log, filter, utc());

    State state;
    for (const Commit& commit : world.commits) {
      if (state.time >= filter.since && commit.at > state.time) {
        expect(drawn_at(timeline, state.time) == conditions_in(state, filter), world,
               "it is right at " + to_string(state.time) + " for " +
                   filter.player.value_or("a party").str());
      }
      evolve(state, commit);
    }
  });
}

TEST_CASE("property: a party's state has the invites that show lists for it") {
  check_property([] {
    const Script script = draw_script();
    World world{script.rules};
    RandomPlay play{world};
    for (const std::uint64_t seed : script.steps) {
      play.play(seed);
      const View view = world.view();
      for (const Party* party : view.parties()) {
        std::vector<PendingInvite> invites = view.invites();
        std::erase_if(invites,
                      [&](const PendingInvite& invite) { return invite.party != party->id; });
        expect(party_state_json(world.state(), party->id).at("invites") == invites_json(invites),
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
  const PartyTimeline timeline = party_timeline(*world.log, {.player = "ann"}, utc());
  CHECK(timeline.players_left_out == 2);
  CHECK(timeline.lanes.at(1).player == "regular");
  CHECK(timeline.lanes.at(2).player == "guest2");
  CHECK(timeline.marks.size() == limits::timeline_lanes);
}

}  // namespace partylog::test
