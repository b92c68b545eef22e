#include <fmt/format.h>

#include <partylog/replay/verify.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/effort.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/world.hpp"

namespace partylog::test {
namespace {

/// Feeds commands to `partylog apply` until it has been killed, and returns its whole answers.
/// The ids of the requests count up from 0, after `prefix`.
std::vector<json::value> apply_until_killed(const Shell& shell, const std::string& prefix,
                                            Dice& dice) {
  // Most kills land while it writes, and some while it opens and recovers the log.
  const Ran ran = shell(fmt::format(R"sh(
    awk 'BEGIN {{ for (n = 0; ; n++) {{
      printf "{{\"do\":\"connect\",\"actor\":\"p%d\",\"request_id\":\"{0}%d\"}}\n", n % 50, n
      if (n % {1} == 0) fflush() }} }}' | partylog apply log --json --no-resume > answers &
    if (({2})); then until [[ -s answers ]]; do kill -0 $!; sleep 0.002; done; fi
    sleep 0.{3:04}; kill -KILL $!; wait $! || (($? == 137))
    touch answers; head -n "$(wc -l < answers)" answers; rm answers)sh",
                                    prefix, dice.one_of({1, 7, 500}), dice.chance(70) ? 1 : 0,
                                    dice.below(500)));
  INFO(ran.err);
  REQUIRE(ran.status == 0);
  return ran.lines();
}

}  // namespace

TEST_CASE("a killed writer leaves every acknowledged command, and nothing but whole ones",
          "[any system]") {
  constexpr int kills_of_one_log = 5;
  Dice dice{static_cast<std::uint64_t>(setting("PARTYLOG_SEED", 0))};
  const Shell shell;
  std::size_t acknowledged = 0;
  for (int kill = 0; kill < setting("PARTYLOG_KILLS", 15); ++kill) {
    if (kill % kills_of_one_log == 0) REQUIRE(shell("rm -rf log; partylog init log").status == 0);
    const std::string prefix = fmt::format("{}-", kill);
    const std::vector<json::value> answers = apply_until_killed(shell, prefix, dice);

    const auto log = read_log(shell / "log");
    const Verification verification = verify(*log);
    REQUIRE(std::string{verification.damage ? verification.damage->what() : ""}.empty());
    std::size_t stored = 0;
    bool in_order = true;
    for (History history{*log, {}}; const Commit* commit = history.next();) {
      if (!commit->request.request_id.starts_with(prefix)) continue;
      in_order =
          in_order && commit->request.request_id == prefix + std::to_string(stored) &&
          commit->events.size() == 1 &&
          (stored >= answers.size() || answers[stored].at("position") == number(commit->position));
      ++stored;
    }
    REQUIRE(in_order);
    REQUIRE(stored >= answers.size());
    acknowledged += answers.size();
  }
  CHECK(acknowledged > 0);
}

}  // namespace partylog::test
