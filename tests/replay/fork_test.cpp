#include <partylog/engine/configuration.hpp>
#include <partylog/replay/redecide.hpp>

#include "log/describe/describe.hpp"
#include "replay/rerun/comparison.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/random_play.hpp"

namespace partylog::test {
namespace {

std::vector<std::string> differences(const World& world, RedecideQuestion question) {
  question.since = start;
  const Comparison comparison = redecide(*world.log, question);
  std::vector<std::string> found;
  for (const Divergence& difference : comparison.differences.value())
    found.push_back(difference.has_lost_meaning ? "meaningless" : kind_of(difference));
  return found;
}

/// Each player's teammates in order, the leader first.
std::string lineups_in(const View& state) {
  std::string text;
  for (const PlayerId& player : cast()) {
    const Party* party = state.party_of(player);
    text += party != nullptr ? "\n" + party->leader.str() : "\n";
    for (const Member& member : party != nullptr ? party->members : std::vector<Member>{})
      text += " " + member.id.str();
  }
  return text;
}

/// Whether a client can make the request without knowing anything that the engine made up.
bool needs_no_ids(const Request& request) {
  bool has_id = request.expected_version || !request.request_id.empty() || request.client ||
                std::holds_alternative<Join>(request.command) ||
                std::holds_alternative<AcceptMatch>(request.command) ||
                std::holds_alternative<QuickJoin>(request.command) ||
                std::holds_alternative<SetRules>(request.command);
  [&]<class... Ids>(Ids... /*kinds*/) {
    (for_each_of<Ids>(request, [&](Ids /*id*/) { has_id = true; }), ...);
  }(PartyId{}, InviteId{}, CodeId{}, EntryId{}, TicketId{});
  return !has_id;
}

}  // namespace

TEST_CASE("property: a fork under rules that change nothing has no difference") {
  check_property([] {
    const Script script = draw_script();
    World world{script.rules, memory_log(), eager_maintenance};
    Dice dice = play_all(world, script);
    world.engine->close();
    const std::optional<Time> from =
        dice.chance(50) ? std::optional{dice.among(world.commits).at} : std::nullopt;
    const Comparison fork = redecide(*world.log, {{{"code_length", 9}}, from});
    expect(fork.kinds.empty() && fork.meaningless == 0 && fork.undecidable == 0, world,
           fork.kinds.empty() ? "nothing is lost" : "there is no " + fork.kinds.front().name);
    expect(lineups_in(*fork.forked) == lineups_in(world.view()), world, "it ends the same");
    // Whatever the rules, it must get to the end.
    const RuleChanges others{
        {"max_size", 2}, {"offline_grace", "9s"}, {"invite_ttl", "3s"}, {"code_ttl", "1h"}};
    expect(redecide(*world.log, {others, from}).recorded.digest() == world.view().digest(), world,
           "it runs");
  });
}

TEST_CASE("property: a fork ends as an engine with those rules does on the same requests") {
  check_property([] {
    Script script = draw_script();
    script.rules.heartbeat_timeout = never;
    Dice dice{script.steps.size()};
    const auto changes = dice.one_of<RuleChanges>({{{"offline_grace", "7s"}},
                                                   {{"max_size", 2}},
                                                   {{"leader_leaves", "close"}},
                                                   {{"invite_ttl", "3s"}}});
    World world{script.rules};
    World other{with_changes(script.rules, changes)};
    RandomPlay play{world};
    for (const std::uint64_t seed : script.steps) {
      Step step = play.make(seed);
      step.facts = {.veto = false, .friends = true, .attitude = Attitude::friendly};
      if (!needs_no_ids(step.request) || !play.run(step).position) continue;
      other.now = step.at;
      other.run(step.request, step.facts);
    }
    other.now = world.commits.back().at;
    for (const World* each : {&world, &other}) each->run("last", Connect{});
    other.wait(world.now - other.now);
    expect(lineups_in(*redecide(*world.log, {changes}).forked) == lineups_in(other.view()), other,
           "the parties are the same");
  });
}

TEST_CASE(
    "a fork carries over ids, codes, versions and tokens, and counts what has no counterpart") {
  Rules rules = Rules::lobby();
  rules.offline_grace = 0s;
  const World world{rules};
  world.gather({"ann", "bob"});
  for (const char* player : {"bob", "ann"}) world.run(player, Disconnect{});
  for (const char* player : {"ann", "bob", "cy", "di"}) world.run(player, Connect{});
  // In the fork they are still in party 1, and never form party 2.
  world.gather({"ann", "bob"});
  const Party party = *world.state().player("ann").party;
  REQUIRE(party.id == PartyId{2});
  const std::string code = world.run({"ann", CreateCode{}, party.id, party.version}).code;
  REQUIRE(world.run("cy", Join{code}));
  world.run("ann", Configure{PartyAccess::open});
  REQUIRE(world.run("di", Enter{party.id}));
  world.run({.command = Match{{world.run("ann", Queue{}).entry.value_or(EntryId{})}, "m"}});
  REQUIRE(world.run("di", AcceptMatch{world.state().player("di").ticket->token}));
  REQUIRE_FALSE(world.run({"ann", Kick{"di"}, party.id, party.version}));

  const RedecideQuestion plan{{{"offline_grace", "1m"}}};
  CHECK(differences(world, plan) ==
        std::vector<std::string>{"disconnect: other events", "disconnect: other events",
                                 "connect: other events", "connect: other events",
                                 "invite: ok -> already_member", "meaningless"});
  const Comparison fork = redecide(*world.log, plan);
  CHECK(fork.meaningless == 1);
  CHECK(fork.forked->party_of("di")->id == PartyId{1});
  CHECK(differences(world, {.changes = plan.changes, .player = "di"}).empty());
}

TEST_CASE("a fork follows later refusals, holds its rule, and begins where it is told to") {
  World world;
  for (const char* player : {"ann", "bob"}) world.run(player, Connect{});
  world.run({.command = SetRules{{{"invite_cooldown", "1s"}}}});
  for (int round = 0; round < 2; ++round) {
    world.wait(10s);
    world.run("ann", Invite{"bob"});
    world.run("bob", Decline{.from = "ann"});
  }
  const RuleChanges changes{{"invite_cooldown", "1m"}};
  CHECK(differences(world, {changes}) ==
        std::vector<std::string>{"invite: ok -> cooldown", "meaningless"});
  CHECK(differences(world, {changes, start + 15s}).empty());
  CHECK(differences(world, {.changes = changes, .until = start + 15s}).empty());
  CHECK_THROWS_WITH(differences(world, {{{"forms_on", "create"}}}),
                    mentions("shape the whole log"));
}

TEST_CASE("a check and a fork stop at a moment, and can be narrowed") {
  const RuleChanges changes = GENERATE(RuleChanges{}, RuleChanges{{"invite_ttl", "5s"}});
  World world;
  world.gather({"ann", "bob"});
  world.run("cy", Connect{});
  const Position sent = *world.run("ann", Invite{"cy"}).position;
  world.wait(10s);
  world.run("cy", Accept{.from = "ann"});
  const auto ask = [&](RedecideQuestion question) {
    question.changes = changes;
    return redecide(*world.log, question);
  };
  const std::int64_t expiries = std::ssize(changes);
  CHECK(ask({}).divergences() == 2 * expiries);
  CHECK(ask({.end = {.at = start + 7s}}).divergences() == expiries);
  const Comparison early = ask({.end = {sent}});
  CHECK(early.divergences() == 0);
  CHECK(early.recorded.cursor().position == sent);
  CHECK(ask({.player = "cy"}).requests == 3);
  CHECK(ask({.from = start + 1s}).requests == 1);
  CHECK_THAT(ask({.player = "zed"}).notes.at(0), mentions("never names a player"));
  CHECK_THROWS_WITH(ask({.end = {sent + 100}}), mentions("there is no position"));
  CHECK_THROWS_WITH(ask({.from = start + 2s, .until = start}), mentions("after the end"));
}

TEST_CASE("in a fork, a quick_join finds the party that the other rules leave room in") {
  World world{{.max_size = 2, .require_connection = false}, memory_log(), eager_maintenance};
  const bool is_created = GENERATE(false, true);
  world.run("ann", is_created ? Command{Create{.access = PartyAccess::open, .listed = true}}
                              : Command{QuickJoin{}});
  world.run("bob", Enter{.player = "ann"});
  for (const char* player : {"cy", "di"}) world.run(player, QuickJoin{});
  world.engine->close();
  const auto player = GENERATE(std::optional<PlayerId>{}, std::optional<PlayerId>{"ann"});
  const Comparison fork = redecide(*world.log, {.changes = {{"max_size", 4}}, .player = player});
  CHECK(fork.forked.value().members("ann").size() == 4);
  CHECK(fork.guessed == 2);
  CHECK_FALSE(fork.kinds.empty());
}

}  // namespace partylog::test
