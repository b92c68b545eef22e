#include <sstream>

#include <fmt/format.h>

#include "tests/support/catch.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/world.hpp"

namespace partylog::test {

TEST_CASE("a rule's value can be a number, a bool or a duration") {
  const World world{Rules::coop()};
  REQUIRE(world.run({.command = SetRules{{{"offline_grace", 0}}}}));
  REQUIRE(world.run(
      {.command = SetRules{{{"max_size", 6}, {"allow_promote", false}, {"code_ttl", 90s}}}}));
  const Rules& rules = world.state().rules;
  CHECK((rules.offline_grace == 0s && rules.max_size == 6 && !rules.allow_promote &&
         rules.code_ttl == 90s));
  static_assert(!std::is_constructible_v<PlayerId, std::nullptr_t>);
}

TEST_CASE("requests are read from JSON, and results and parties are written as JSON") {
  const World world{Rules::lobby()};
  world.run("ann", Connect{});
  const Result result =
      world.run(parse_request(R"({"do":"create","actor":"ann","data":{"map":"docks"}})"));
  REQUIRE(result);
  CHECK_THAT(to_json(*result.party),
             mentions(R"("leader":"ann")") && mentions(R"("data":{"map":"docks"})"));
  CHECK_THAT(to_json(result), mentions(R"({"ok":true,)") && mentions(to_json(*result.party)));
  CHECK_THROWS_WITH(parse_request(R"({"do":"kick","actor":"ann"})"),
                    mentions("'target' is missing"));
  CHECK_THROWS_WITH(parse_request(R"({"do":"leave","facts":{}})"),
                    mentions("unknown field 'facts'"));
  CHECK_THROWS_AS(parse_request("leave"), InputError);
}

TEST_CASE("a client's line runs as its sender, and can do nothing of the host's", "[threads]") {
  Engine engine = Engine::open(memory_log(), {.rules = Rules::lobby()});
  const auto answer = [&](const ClientSender& sender, std::string_view line) {
    std::string given;
    REQUIRE(engine.submit_client(sender, line, [&](std::string text) { given = std::move(text); }));
    engine.flush();
    return given;
  };
  for (const char* player : {"ann", "bob"}) engine.execute(player, Connect{});
  CHECK_THAT(answer({"ann"}, R"({"do":"create"})"),
             mentions(R"("leader":"ann")") && !mentions("events"));
  CHECK_THAT(answer({"bob"}, R"({"do":"enter","player":"ann"})"), mentions("party_not_found"));
  engine.execute(Suspend{"cy", "cheating"});
  CHECK_THAT(answer({"cy"}, R"({"do":"enter","player":"ann"})"), mentions("suspended"));
  CHECK_THAT(answer({"ann", {.veto = true}}, R"({"do":"invite","target":"bob"})"),
             mentions("vetoed"));
  CHECK_THAT(answer({"ann"}, R"({"do":"invite","target":"bob"})"),
             mentions(R"("banned":[]},"invite":1})"));
  CHECK_THAT(answer({"bob"}, R"({"ask":"members"})"), mentions(R"(["bob"])"));

  const Cursor before = engine.cursor();
  for (const char* line :
       {R"({"do":"connect","name":"Ann"})", R"({"do":"leave","actor":"ann"})",
        R"({"do":"create","origin":"support"})", R"({"do":"join","code":"A","source":"x"})",
        R"({"do":"resume"})", R"({"ask":"party_of","player":"ann"})", "{"}) {
    INFO(line);
    CHECK_THAT(answer({"bob"}, line), mentions(R"("reason":"invalid")"));
  }
  for (const char* line : {R"({"do":"create"})", R"({"ask":"members"})"})
    CHECK_THAT(answer({}, line), mentions(R"("reason":"invalid")"));
  CHECK(engine.cursor().position == before.position);
  CHECK_THAT(
      answer({"bob"}, R"({"do":"join","cod":"A"})"),
      mentions("the fields here are do, code, party, expected_version, request_id, meant_for\""));
}

TEST_CASE("ids can be streamed") {
  std::ostringstream out;
  out << PlayerId{"ann"} << ' ' << PartyId{7} << ' ' << Position{12};
  CHECK(out.str() == "ann 7 12");
}

TEST_CASE("the public headers compile under macros named min and max") {
  const Ran ran = Shell{}(fmt::format(R"sh(
      cd '{}/..'
      {{ cat */include/partylog/*/*.hpp | grep '^#include <[a-z_]*>'
         echo '#define max(a, b) ((a) > (b) ? (a) : (b))'
         echo '#define min(a, b) ((a) < (b) ? (a) : (b))'
         ls */include/partylog/*/*.hpp | sed 's|.*/include/\(.*\)|#include <\1>|'
      }} | '{}' -std=c++20 -fsyntax-only -x c++ $(printf -- '-I%s ' */include) -)sh",
                                      PARTYLOG_TESTS_DIR, PARTYLOG_COMPILER));
  INFO(ran.err);
  CHECK(ran.status == 0);
}

}  // namespace partylog::test
