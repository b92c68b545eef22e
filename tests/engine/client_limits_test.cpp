#include <fmt/format.h>

#include <partylog/replay/redecide.hpp>
#include <partylog/replay/why.hpp>

#include "engine/tuning.hpp"
#include "log/codec/packing.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/world.hpp"

namespace partylog::test {
namespace {

Result as_client(const World& world, PlayerId actor, Command command) {
  return world.run({.actor = std::move(actor), .command = std::move(command), .client = true});
}

TextMap largest_data() {
  TextMap data;
  for (std::size_t key = 0; key < limits::data_keys; ++key)
    data[std::to_string(key)] = std::string(limits::data_value_bytes, 'x');
  return data;
}

/// A way in which gnat can alert ann over and over.
struct Pestering {
  std::string name;
  std::function<void(const World&)> prepare;
  std::function<Command(int round)> alert;
  /// Makes the next alert possible.
  std::function<void(const World&, int round)> undo;
  std::function<Result(const World&, int round)> say_yes;
};

std::vector<Pestering> pesterings() {
  const auto stranger = [](int round) { return PlayerId{fmt::format("stranger{}", round)}; };
  return {
      {"invite and revoke", [](const World& /*world*/) {},
       [](int /*round*/) { return Invite{"ann"}; },
       [](const World& world, int /*round*/) { world.run("gnat", Revoke{.target = "ann"}); },
       [](const World& world, int /*round*/) {
         world.run("ann", Accept{.from = "gnat"});
         return world.run("ann", Leave{});
       }},
      {"repeat an invite",
       [](const World& world) { world.run({}, SetRules{{{"repeat_invite", "resend"}}}); },
       [](int /*round*/) { return Invite{"ann"}; }, [](const World& /*world*/, int /*round*/) {},
       [](const World& world, int /*round*/) {
         world.run("ann", Accept{.from = "gnat"});
         return world.run("ann", Leave{});
       }},
      {"ask and withdraw",
       [](const World& world) { world.run("ann", Create{.access = PartyAccess::request}); },
       [](int /*round*/) { return AskToJoin{.player = "ann"}; },
       [](const World& world, int /*round*/) { world.run("gnat", Withdraw{PartyId{1}}); },
       [](const World& world, int /*round*/) {
         world.run("ann", Approve{"gnat"});
         return world.run("gnat", Leave{});
       }},
      {"suggest",
       [](const World& world) {
         world.gather({"ann", "gnat"});
         world.run({}, SetRules{{{"who_invites", "leader"}}});
       },
       [=](int round) { return Suggest{stranger(round)}; },
       [](const World& /*world*/, int /*round*/) {},
       [=](const World& world, int round) { return world.run("ann", Invite{stranger(round)}); }},
      {"start a ready check", [](const World& world) { world.gather({"gnat", "ann"}); },
       [](int /*round*/) { return StartReadyCheck{}; },
       [](const World& world, int /*round*/) { world.run("gnat", SetReady{false}); },
       [](const World& world, int /*round*/) { return world.run("ann", SetReady{true}); }}};
}

}  // namespace

TEST_CASE("players who do come together are never throttled, whichever way they take") {
  const bool is_asked = GENERATE(false, true);
  World world;
  world.gather({"ann", "cy"});
  world.run("bob", Connect{});
  world.run("ann", Configure{is_asked ? PartyAccess::request : PartyAccess::open});
  for (int round = 0; round < 2 * limits::free_alerts; ++round) {
    if (is_asked) REQUIRE(as_client(world, "bob", AskToJoin{.player = "ann"}));
    REQUIRE(as_client(world, "ann", Invite{"bob"}));
    REQUIRE(world.run("bob", is_asked ? Command{Accept{.from = "ann"}} : Enter{.player = "ann"}));
    REQUIRE(as_client(world, "ann", StartReadyCheck{}));
    REQUIRE(world.run("ann", Queue{}));
    REQUIRE(world.run("bob", Leave{}));
    world.wait(1s);
  }
}

TEST_CASE("alerts that get no yes wait longer and longer, until one does") {
  const Pestering way = GENERATE(from_range(pesterings()));
  CAPTURE(way.name);
  World world{{.require_connection = false}};
  way.prepare(world);
  int round = 0;
  const auto pester = [&] {
    Result result = as_client(world, "gnat", way.alert(++round));
    way.undo(world, round);
    return result;
  };
  const auto use_up_free_alerts = [&] {
    world.wait(1s);
    for (int alert = 0; alert < limits::free_alerts; ++alert) REQUIRE(pester());
  };
  use_up_free_alerts();
  for (const Duration wait : {2min, 4min, 8min}) {
    const std::size_t pushed = world.pushes.size();
    CHECK(pester().refusal == Refusal{Reason::rate_limited, wait});
    CHECK(world.pushes.size() == pushed + (way.name == "start a ready check" ? 2 : 0));
    world.wait(wait);
    REQUIRE(pester());
  }
  const auto setbacks = why(*world.log, "gnat", utc()).setbacks;
  CHECK_THAT(std::ranges::find(setbacks, "rate_limited", &Explanation::cause)->text,
             mentions("got no yes"));

  world.wait(16min);
  REQUIRE(as_client(world, "gnat", way.alert(++round)));
  REQUIRE(way.say_yes(world, round));
  use_up_free_alerts();
  CHECK_FALSE(pester());
  world.wait(limits::alert_memory);
  use_up_free_alerts();
  CHECK(redecide(*world.log).divergences() == 0);
}

TEST_CASE("one player's alerts hold up nobody else's, and reach only so many players") {
  World world{{.require_connection = false, .client_rate = limits::largest_count}};
  const auto invite = [&](const PlayerId& from, const PlayerId& to) {
    Result result = as_client(world, from, Invite{to});
    if (result) world.run(from, Revoke{.target = to});
    return result;
  };
  for (int alert = 0; alert < limits::free_alerts; ++alert) REQUIRE(invite("gnat", "ann"));
  CHECK_THAT(invite("gnat", "ann").message, mentions("without a yes"));
  CHECK(invite("bob", "ann"));
  world.wait(1h);
  for (std::size_t other = 1; other < limits::alerted_players; ++other)
    REQUIRE(invite("gnat", std::to_string(other)));
  CHECK(invite("gnat", "bob").refusal == Refusal{Reason::rate_limited, 23h});
  CHECK(world.run("gnat", Invite{"bob"}));
  world.wait(23h);
  CHECK(invite("gnat", "cy"));
}

TEST_CASE("a client writes only its share of the log, and keeps its heartbeats") {
  World world{{.require_connection = false}};
  world.gather({"ann", "bob"});
  const TextMap data = largest_data();
  const std::size_t before = world.commits.size();
  constexpr std::chrono::seconds span{30};
  Result last;
  for (Duration passed{}; passed < span; passed += 100ms) {
    world.wait(100ms);
    last = as_client(world, "ann", SetMemberData{data});
  }
  Packer written;
  for (const Commit& commit : std::span{world.commits}.subspan(before)) {
    if (commit.refusal)
      CHECK((commit.facts.exceeded == ClientLimit::bytes));
    else
      written.add(commit);
  }
  const std::size_t share = 20 * limits::logged_bytes_per_second *
                            static_cast<std::size_t>((span + limits::logged_bytes_burst).count());
  CHECK(written.size() > share * 9 / 10);
  CHECK(written.size() < share * 11 / 10);

  REQUIRE(last.reason() == Reason::rate_limited);
  CHECK(as_client(world, "ann", Heartbeat{}));
  CHECK(as_client(world, "bob", SetMemberData{data}));
  world.wait(last.refusal->retry_after.value());
  CHECK(as_client(world, "ann", SetMemberData{data}));
  CHECK_THAT(why(*world.log, "ann", utc()).setbacks.at(0).text, mentions("more to the log"));
  CHECK(redecide(*world.log).divergences() == 0);
}

TEST_CASE("a client's queries are limited in number and in size") {
  Time now = start;
  Engine engine = Engine::open(
      memory_log(), {.rules = Rules{.require_connection = false}, .clock = [&] { return now; }});
  const auto answers_to = [&](const PlayerId& player) {
    int answered = 0;
    const auto count = [&](const std::string& answer) {
      if (answer.find("rate_limited") == std::string::npos) ++answered;
    };
    for (int query = 0; query < 300; ++query) {
      REQUIRE(engine.submit_client({.actor = player}, R"({"ask":"party_of"})", count));
    }
    engine.flush();
    return answered;
  };
  const TextMap data = largest_data();
  REQUIRE(engine.execute("bob", Create{.data = data}));
  // Two seconds' worth, and then one, of 100 queries or 640 KiB each. Both use the same allowance.
  CHECK(answers_to("ann") == 200);
  CHECK(answers_to("bob") == 33);
  CHECK(answers_to("ann") == 0);
  now += 1s;
  CHECK(answers_to("ann") == 99);
}

}  // namespace partylog::test
