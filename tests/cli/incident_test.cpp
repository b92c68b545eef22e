#include "tests/support/catch.hpp"
#include "tests/support/shell.hpp"

namespace partylog::test {
namespace {

/// A shell with a coop log called `log`, in which u2 loses their seat at 21:04:47.760.
struct Evicted : Shell {
  Evicted() {
    REQUIRE((*this)("partylog init log --preset coop --at '2026-03-01 21:00'; partylog apply log",
                    R"({"at":"2026-03-01T21:00:00Z","do":"connect","actor":"u1","name":"Ann"}
{"at":"2026-03-01T21:00:00Z","do":"connect","actor":"u2","name":"xXBobXx"}
{"at":"2026-03-01T21:01:00Z","do":"invite","actor":"u1","target":"u2"}
{"at":"2026-03-01T21:01:30Z","do":"accept","actor":"u2","from":"u1","origin":"web"}
{"at":"2026-03-01T21:02:47.760Z","do":"disconnect","actor":"u2"}
{"at":"2026-03-01T21:06:00Z","do":"connect","actor":"u2"}
)")
                .status == 0);
  }
};

}  // namespace

TEST_CASE("the demo's incident is a short case") {
  const Ran ran =
      Shell{}("partylog demo log > /dev/null; partylog extract log --player bob -o case --json");
  CHECK(ran.answer().at("lines").as_int64() <= 60);
}

TEST_CASE("a time given to the second or the minute means all of it") {
  const Evicted shell;
  const auto commits = [&](const std::string& window) {
    return shell("partylog history log --json --event Disconnected " + window).lines().size();
  };
  for (const char* time :
       {"21:02:47", "21:02", "'2026-03-01 22:02+01:00'", "2026-03-01T21:02:47Z", "21:02:47.760"}) {
    INFO(time);
    CHECK(commits(std::string{"--since "} + time + " --until " + time) == 1);
  }
  CHECK_THAT(shell("partylog show log --player u2 --at 21:02:47").out, mentions("u2 is offline"));
  CHECK_THAT(shell("partylog show log --player u2 --at 21:02").out, mentions("u2 is online"));
  CHECK(shell("partylog backup log copy --at 21:02:47 --json").answer().at("position") == 5);
  CHECK(commits("--until 21:02:46") + commits("--until 21:02:47.759") + commits("--until 21:01") ==
        0);
  CHECK(commits("--around 20:52") == 1);
  CHECK_THAT(shell("partylog diff log 21:01:30 21:01:30").out,
             mentions("From #4") && mentions("to #5"));
}

TEST_CASE("a player without a name has null for it in every answer") {
  const Shell shell;
  REQUIRE(shell("partylog init log --set require_connection=false; partylog apply log",
                R"({"do":"invite","actor":"u1","target":"u2"}
{"do":"accept","actor":"u2","from":"u1"}
)")
              .status == 0);
  const auto answer = [&](const std::string& command) {
    return shell("partylog " + command + " --json").answer();
  };
  CHECK(answer("show log").at_pointer("/parties/0/members/0/name") == nullptr);
  CHECK(answer("teammates log --player u2").at("name") == nullptr);
  CHECK(answer("timeline log --player u1").at_pointer("/lanes/0/name") == nullptr);
}

TEST_CASE("a shared explanation or history has the player's own name, and nobody else's") {
  const Evicted shell;
  for (const char* command : {"why", "history"}) {
    INFO(command);
    CHECK_THAT(shell(std::string{"partylog "} + command + " log --player u2 --share").out,
               mentions("u2 (xXBobXx)") && !mentions("Ann"));
  }
}

TEST_CASE("a shared report is a letter, in HTML or as text") {
  const Evicted shell;
  const std::string command = "partylog report log --player u2";
  const json::value both = shell(command + " --share --json").answer();
  CHECK(both.at("html").as_string() == shell(command + " --share").out);
  const std::string text = shell(command + " --share --text -o letter >&2; cat letter").out;
  CHECK(both.at("text").as_string() == text);
  CHECK_THAT(text, mentions("Hello xXBobXx,") && mentions("a party with Ann") && !mentions("u2"));
  CHECK(shell(command + " --text").status == 2);
}

TEST_CASE("a name leads to its id, across logs and from any subcommand") {
  const Evicted shell;
  const Ran found =
      shell("partylog backup log other > /dev/null; partylog players log other --json xxbobxx");
  REQUIRE(found.lines().size() == 2);
  CHECK((found.lines()[1].at("log") == "other" && found.lines()[1].at("player") == "u2"));
  for (const char* command : {"why", "history", "teammates", "show", "stats", "extract",
                              "report -o page", "replay --fork --set max_size=3"}) {
    const Ran ran = shell(std::string{"partylog "} + command + " log --player xXBobXx");
    INFO(command);
    CHECK_THAT(ran.out + ran.err, mentions("a name that 'u2' has used"));
  }
  CHECK_THAT(shell("partylog history log --positions 5").out,
             mentions("u2 (xXBobXx) joined party 1 [web]"));
  CHECK(
      shell("partylog teammates log --player u1 --json").answer() ==
      json::parse(
          R"({"player":"u2","name":"xXBobXx","party":1,"from":"2026-03-01T21:01:30.000Z","to":"2026-03-01T21:04:47.760Z"})"));
  CHECK(shell("partylog stats log --by origin --json")
            .answer()
            .at_pointer("/groups/0/counts/Joined") == 1);
  CHECK(shell("partylog replay log --fork --set offline_grace=5m --player u2 --json")
            .answer()
            .at_pointer("/party/new/id") == 1);
}

TEST_CASE("test reports in each format, exits by the worst case, and updates in place") {
  const Evicted shell;
  REQUIRE(shell("partylog extract log --player u2 -o 'a#<&>' && partylog extract log --party 1 "
                "--until 21:01 > b && echo '{' > bad")
              .status == 0);
  CHECK(shell("partylog test a* b").status == 0);
  const std::string both = "partylog test a* b --set offline_grace=5m ";
  CHECK(shell(both).status == 1);
  CHECK(shell(both + "bad").status == 2);
  CHECK_THAT(shell(both + "--tap").out, mentions("1..2\nnot ok 1 - a\\#<&>\n# line ") &&
                                            mentions("\n#   actual:") && mentions("\nok 2 - b\n"));
  CHECK_THAT(shell(both + "bad --junit").out, mentions(R"(tests="3" failures="1" errors="1")") &&
                                                  mentions(R"(name="a#&lt;&amp;&gt;")") &&
                                                  mentions("<error message=\"line 1: bad JSON"));
  CHECK(shell(both + "--json").lines().at(0).at("ok") == false);

  const auto before = files_in(shell.path());
  CHECK(shell(both + "bad --update").status == 2);
  CHECK_THAT(shell("partylog test a* --update").out, mentions("up to date"));
  CHECK(read_file(shell / "a#<&>") == before.at(shell / "a#<&>"));
  CHECK_THAT(shell(both + "--update").out, mentions("2 new outcomes"));
  CHECK(shell("partylog test a* b").status == 0);
  CHECK(shell("partylog test a* --set offline_grace=2m").status == 1);
}

}  // namespace partylog::test
