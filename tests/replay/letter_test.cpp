#include <regex>
#include <set>

#include <fmt/format.h>

#include <partylog/replay/report.hpp>

#include "replay/narration/plain_words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/random_play.hpp"
#include "tests/support/shell.hpp"

namespace partylog::test {
namespace {

Report letter_for(const World& world, const Filter& filter, const TimeZone& zone = utc()) {
  return report(*world.log, filter, zone, {}, Recipient::player);
}

std::string letter_to(const World& world, const PlayerId& player) {
  return letter_for(world, {.player = player}).text;
}

/// u1, who is Ann, leads Bob and Cy.
void gather_named(const World& world) {
  for (const auto& [id, name] : {std::pair{"u1", "Ann"}, {"u2", "Bob"}, {"u3", "Cy"}})
    world.run(id, Connect{.name = name});
  world.gather({"u1", "u2", "u3"});
}

/// The names in the pushes that `player` was sent.
std::set<std::string> names_pushed_to(const World& world, const PlayerId& player) {
  std::set<std::string> names;
  for (const Push& push : world.pushes) {
    if (push.to != player) continue;
    if (const auto* invited = push.as<push::Invited>()) names.insert(invited->from_name);
    const auto* sync = push.as<push::Sync>();
    if (sync == nullptr || !sync->party) continue;
    for (const Member& member : sync->party->members) names.insert(member.name);
  }
  return names;
}

}  // namespace

TEST_CASE("a letter tells several days in plain words, with names and dates") {
  World world{{.offline_grace = 90s}};
  gather_named(world);
  world.wait(1h);
  world.run("u2", Disconnect{});
  world.wait(30s);
  world.run("u2", Connect{});
  world.wait(25h);
  for (int attempt = 0; attempt < 3; ++attempt, world.wait(1min)) world.run("u2", Kick{"u3"});
  world.run("u2", Disconnect{});
  world.wait(5min);
  const Report letter = letter_for(world, {.player = "u2"}, TimeZone::named("Europe/Oslo"));
  CHECK(letter.is_complete);
  CHECK(letter.text == R"(Hello Bob,

Here is what our records show about your parties. Times are in Europe/Oslo.

Sunday 1 March 2026
22:00  You joined a party with Ann.
22:00  Cy joined your party.
23:00  You went offline. Your place in the party was held for 1 minute and 30 seconds.
23:00  You came back online, and were still in the party.

Tuesday 3 March 2026
00:00  Between 00:00 and 00:02, you tried 3 times to kick Cy, but only a party's leader can do that.
00:03  You went offline. Your place in the party was held for 1 minute and 30 seconds.
00:05  You lost your place in the party, because you were still offline after 1 minute and 30 seconds. Nobody kicked you.

If this is not what you saw, please reply with the day and the time, and we will look again.

Player support
)");
  CHECK_THAT(letter.html, mentions("<h2>Tuesday 3 March 2026</h2>") && mentions("Nobody kicked"));

  CHECK_THAT(letter_for(world, {.player = "u2", .since = start + 2h, .refused = true}).text,
             mentions("a part of what our records show about your parties since 23:00 on Sunday") &&
                 mentions("you were in a party with Ann and Cy") && mentions("to kick Cy") &&
                 !mentions("offline"));
}

TEST_CASE("a disbanded party is told as disbanded, to each member") {
  const World world{{.leader_leaves = LeaderLeaves::close}};
  gather_named(world);
  const auto [request, told] = GENERATE(table<Request, std::string>(
      {{{"u1", Disband{}}, "  Ann, the leader, disbanded the party.\n"},
       {{"u1", Leave{}},
        "  Ann left the party. As they were its leader, the party was disbanded.\n"},
       {{.command = ForceDisband{PartyId{1}, "note"}}, "  The party was disbanded.\n"}}));
  world.run(request);
  for (const char* member : {"u2", "u3"}) {
    CHECK_THAT(letter_to(world, member),
               mentions(told) && !mentions("Bob left") && !mentions("Cy left"));
  }
}

TEST_CASE("a shared history also has a party close, and nobody leave") {
  const Ran ran =
      Shell{}(R"(partylog init log --preset coop > /dev/null; partylog apply log > /dev/null
    partylog history log --player cy --share | tail -n 1)",
              R"({"do":"connect","actor":"ann"}
{"do":"connect","actor":"cy"}
{"do":"invite","actor":"ann","target":"cy"}
{"do":"accept","actor":"cy","from":"ann"}
{"do":"disband","actor":"ann"}
)");
  CHECK_THAT(ran.out, mentions("party 1 closed") && !mentions("ann"));
}

TEST_CASE("a letter has the names that the game showed, and no id that is not a name") {
  const World world;
  gather_named(world);
  const PlayerId uuid = "3f2b8c1e-77aa-4c0d-9b1e-0a5d6c7e8f90";
  for (const auto& [id, name] : {std::pair{"u4", "Stranger"}, {"u5", "Inviter"}})
    world.run(id, Connect{.name = name});
  world.run("u1", Kick{"u3"});
  world.run("u3", Connect{.name = "Renamed"});
  world.gather({"u1", uuid, "dave"});
  REQUIRE(world.run({.actor = "u1", .command = Connect{.name = "Refused"}, .party = PartyId{9}})
              .refusal);
  world.run("u2", Leave{});
  world.run("u2", Invite{"u4"});
  world.run("u5", Invite{"u2"});
  CHECK_THAT(letter_to(world, "u2"),
             mentions("Cy left the party") && mentions("Another player joined your party") &&
                 mentions("dave joined") && mentions("You invited another player") &&
                 mentions("Inviter invited you") && !mentions("Stranger") && !mentions("Renamed") &&
                 !mentions("Refused") && !mentions("kicked") && !mentions("3f2b") &&
                 !mentions("u4"));
  CHECK_THAT(letter_to(world, "u3"),
             mentions("Hello Renamed,") && mentions("Ann, the leader, kicked you from the party."));
  CHECK_THAT(letter_to(world, uuid), mentions("Hello,") && mentions("a party with Ann and Bob."));
}

TEST_CASE("a letter keeps a name as text") {
  const World world;
  world.run("u1", Connect{.name = "<b>\u2028&"});
  world.gather({"u1", "u2"});
  const Report letter = letter_for(world, {.player = "u2"});
  CHECK_THAT(letter.html, mentions(R"(&lt;b&gt;\u2028&amp;)") && !mentions("<b>"));
  CHECK_THAT(letter.text, mentions(R"(<b>\u2028&)"));
}

TEST_CASE("a letter stays short, keeps what went wrong, and says what it lacks") {
  World world;
  gather_named(world);
  world.run("u1", Kick{"u2"});
  for (int round = 0; round < 20; ++round) {
    world.wait(1h);
    world.gather({"u1", "u2"});
    world.run("u2", Leave{});
  }
  const Report letter = letter_for(world, {.player = "u2"});
  CHECK_THAT(letter.text, mentions("kicked you") && mentions("we have left out 42 other events"));
  CHECK((!letter.is_complete && !letter.omitted.empty()));

  const Report empty = letter_for(world, {.player = "nobody"});
  CHECK_THAT(empty.text, mentions("We found nothing") && !mentions("log"));
  CHECK_THAT(empty.omitted, mentions("never names a player"));

  world.engine->prune(start + 19h);
  CHECK_THAT(letter_to(world, "u2"),
             mentions("Our records go back only to") && !mentions("kicked"));
  CHECK_THROWS_AS(letter_for(world, {}), InputError);
}

TEST_CASE("a letter tells of a restart that cost the player their place") {
  World world{{.offline_grace = 2min, .reconnect_grace = 2min}};
  gather_named(world);
  world.run({.command = Resume{}});
  world.run("u1", Connect{});
  world.wait(3min);
  CHECK_THAT(letter_to(world, "u2"),
             mentions("Our party service restarted") &&
                 mentions("you had not reconnected 2 minutes after the restart"));
}

TEST_CASE("property: a letter has no code, id or position, and no name that was not pushed") {
  check_property([] {
    const Script script = draw_script();
    World world{script.rules};
    RandomPlay play{world};
    const PlayerId& player = cast().front();
    std::set<std::string> own_names;
    for (const std::uint64_t seed : script.steps) {
      Step step = play.make(seed);
      if (auto* connect = std::get_if<Connect>(&step.request.command)) {
        connect->name = fmt::format("Name{}X", world.commits.size());
        if (step.request.actor == player) own_names.insert(connect->name);
      }
      play.run(step);
    }
    world.engine->close();

    Dice dice{script.steps.size()};
    Filter filter{.player = player};
    if (dice.chance(50)) filter.since = dice.among(world.commits).at;
    const std::string text = letter_for(world, filter).text;
    const std::regex jargon{
        R"([_#{}]|(party|invite|invitation|entry|code|ticket|match) \d|  (another|you)|nobody|\.\.|, \.)"};
    expect(!std::regex_search(text, jargon), world, "it is plain:\n" + text);

    std::set<std::string> known = names_pushed_to(world, player);
    known.merge(own_names);
    const std::regex name{R"(Name\d+X)"};
    for (std::sregex_iterator found{text.begin(), text.end(), name};
         found != std::sregex_iterator{}; ++found)
      expect(known.contains(found->str()), world, found->str() + " was shown:\n" + text);
  });
}

TEST_CASE("durations in plain words") {
  CHECK(plain_duration(250ms) == "less than a second");
  CHECK(plain_duration(2min) == "2 minutes");
  CHECK(plain_duration(1h + 5min + 3s) == "1 hour and 5 minutes");
  CHECK(plain_duration(48h + 10min) == "2 days");
}

TEST_CASE("a count of refusals between two like refusals costs a letter no line") {
  World world;
  gather_named(world);
  for (int time = 0; time < limits::recorded_refusals + 2; ++time) world.run("u2", Kick{"u3"});
  world.wait(5s);
  world.run("u1", Kick{"u2"});
  for (int time = 0; time < 2; ++time) {
    world.run("u2", Join{"WRONG123"});
    world.wait(2min);
  }
  CHECK_THAT(letter_to(world, "u2"), mentions("kicked you") && mentions("tried twice to join") &&
                                         !mentions("tried to join"));
}

}  // namespace partylog::test
