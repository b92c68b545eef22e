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
