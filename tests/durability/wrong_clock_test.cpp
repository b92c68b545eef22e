#include <partylog/engine/manual_clock.hpp>
#include <partylog/partylog.h>
#include <partylog/replay/copies.hpp>
#include <partylog/replay/past.hpp>
#include <partylog/replay/verify.hpp>

#include "log/store/store.hpp"
#include "log/text/system_time.hpp"
#include "projections/erasure/erased_players.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/random_play.hpp"
#include "tests/support/shell.hpp"

namespace partylog::test {
namespace {

constexpr std::chrono::days ten_years{3650};

std::shared_ptr<Log> log_ending_at(Time end) {
  const std::shared_ptr<Log> log = memory_log();
  Engine::open(log, {.clock = ManualClock{end}}).close();
  return log;
}

/// Who is in which party, which no time is part of.
std::string rosters_in(const View& view) {
  std::string text;
  for (const PlayerId& player : cast()) {
    const Party* party = view.party_of(player);
    text += party != nullptr ? party->leader.str() + std::to_string(number(party->version)) : "-";
  }
  return text;
}

/// Returns once retention has pruned all that it will at the writer's present time.
void await_retention(Engine& engine) {
  // The first round may only see an earlier prune to its end. These prunes drop nothing, and wait
  // behind retention's.
  for (int round = 0; round < 3; ++round) {
    engine.tick(1h);
    engine.prune(Time{});
  }
}

/// A commit every twelve hours, up to `end`.
std::shared_ptr<Log> log_of_100_days(Time end) {
  const std::shared_ptr<Log> log = memory_log();
  const ManualClock clock{end - 100 * 24h};
  Engine engine = Engine::open(log, {.clock = clock});
  while (clock() < end) {
    clock.advance(12h);
    engine.execute("ann", Connect{});
  }
  return log;
}

}  // namespace

TEST_CASE("a leap of more than a year is refused until it is accepted once") {
  CHECK_NOTHROW(Engine::open(log_ending_at(system_time() - std::chrono::days{364})));
  const auto log = log_ending_at(system_time() - std::chrono::days{366});
  CHECK_THROWS_WITH(Engine::open(log),
                    mentions("more than 365d after") && mentions("max_clock_leap"));
  CHECK_THROWS_WITH(Engine::open(log, {.resume = false, .clock = system_time}),
                    mentions("more than 365d after"));
  CHECK(log->known_head().position == Position{1});
  Engine::open(log, {.max_clock_leap = never}).close();
  CHECK(Engine::open(log).execute("ann", Connect{}));
}

TEST_CASE("the command line and C refuse a leap by default") {
  const Shell shell;
  REQUIRE(shell("partylog init log --at 2020-01-01T00:00Z").status == 0);
  partylog_engine* engine = nullptr;
  CHECK(partylog_open((shell / "log").c_str(), "{}", &engine, nullptr) == PARTYLOG_STORE_ERROR);
  const Ran applied = shell("partylog apply log --json", R"({"do":"resume","at":"2020-01-02T00:00Z"}
                                                            {"do":"connect","actor":"ann"})");
  CHECK(applied.lines().size() == 1);
  for (const Ran& ran : {applied, shell("partylog prune log --before '30d ago'")}) {
    CHECK(ran.status == 3);
    CHECK_THAT(ran.err, mentions("--max-clock-leap never"));
  }
  const Extent extent = extent_of(*read_log(shell / "log"));
  CHECK((extent.first == Position{1} && extent.last == Position{2}));
  CHECK(shell("partylog apply log --max-clock-leap never", R"({"do":"resume"})").status == 0);
  CHECK(shell("partylog apply log", R"({"do":"connect","actor":"ann"})").status == 0);
}

TEST_CASE("after a leap, retention drops nothing that the right clock would keep", "[threads]") {
  const Duration leap = GENERATE(as<Duration>{}, 0h, 20h, 72h, 200 * 24h, ten_years);
  const std::string how = GENERATE("at a start", "while running", "in one command");
  // In the past, the system's clock is of no help.
  const Time end = GENERATE(system_time(), Time{start - 2 * ten_years});
  INFO(to_string(leap) << ' ' << how << " from " << to_string(end));
  const auto log = log_of_100_days(end);
  const auto open = [&](const ManualClock& clock) {
    return Engine::open(log,
                        Options{.clock = clock, .max_clock_leap = never, .retention = 90 * 24h});
  };
  const ManualClock clock{how == "at a start" ? end + leap : end};
  std::optional<Engine> engine = open(clock);
  if (how == "while running") clock.advance(leap);
  if (how == "in one command") engine->decide({"bob", Connect{}}, {}, end + leap);
  await_retention(*engine);
  engine->execute({"cy", Connect{}}, {});
  // Restarts under the wrong clock, and then under the right one.
  for (const Time now : {end + leap, end + leap, end}) {
    engine.reset();
    engine = open(ManualClock{now});
    await_retention(*engine);
  }
  const Duration kept = end - extent_of(*log).first_at;
  CHECK(kept >= 90 * 24h);
  CHECK(kept <= 91 * 24h);
}

TEST_CASE("a leap past the limit is refused, and changes no file", "[any system]") {
  const Shell shell;
  REQUIRE(shell("partylog init log --at 2020-01-01T00:00Z").status == 0);
  const auto before = files_in(shell / "log");
  CHECK_THROWS_AS(Engine::open(shell / "log", {.max_clock_leap = 24h}), StoreError);
  partylog_engine* engine = nullptr;
  CHECK(partylog_open((shell / "log").c_str(), R"({"max_clock_leap":"1d"})", &engine, nullptr) ==
        PARTYLOG_STORE_ERROR);
  const Ran ran = shell("partylog apply log --max-clock-leap 365d", R"({"do":"resume"})");
  CHECK(ran.status == 3);
  CHECK_THAT(ran.err, mentions("nothing was written"));
  CHECK((files_in(shell / "log") == before));

  // A script that gives its own times makes no leap.
  CHECK(shell("partylog apply log", R"({"do":"resume","at":"2020-01-01T00:01Z"})").err.empty());
}

TEST_CASE("a log that is ahead of the clock is told of at open and by verify") {
  const auto [minutes, warnings] = GENERATE(table<int, std::size_t>({{0, 0}, {5, 1}}));
  const auto log = log_ending_at(system_time() + std::chrono::minutes{minutes});
  std::vector<std::string> told = verify(*log).notes;
  Engine::open(log, {.on_error = [&](std::string_view message) { told.emplace_back(message); }});
  CHECK(told.size() == 2 * warnings);
  for (const std::string& message : told) CHECK_THAT(message, mentions("ahead of the clock"));
}

TEST_CASE(
    "retiming brings a log back with its parties, and their deadlines as far off as they were") {
  const Shell shell;
  const bool is_pruned = GENERATE(false, true);
  const ManualClock clock{system_time() - 1h};
  Engine engine = Engine::open(shell / "log", {.rules = Rules::coop(), .clock = clock});
  engine.execute("ann", Connect{});
  const Time early = clock();
  clock.advance(ten_years);
  for (const char* player : {"bob", "cat"}) engine.execute(player, Connect{});
  REQUIRE(engine.execute("bob", Invite{"cat"}));
  clock.advance(5s);
  engine.execute("dan", Connect{});
  if (is_pruned) engine.prune(clock());
  const Duration left = engine.next_deadline().value() - clock();
  engine.close();

  const Time before = system_time();
  REQUIRE(shell("partylog retime log copy").status == 0);
  if (!is_pruned) CHECK(read_all(*read_log(shell / "copy")).at(1).at == early);
  CHECK(verify(*read_log(shell / "copy")).notes.empty());
  const Engine copy = Engine::open(shell / "copy", {.resume = false});
  CHECK((before <= copy.time() && copy.time() <= system_time()));
  CHECK(copy.next_deadline() == copy.time() + left);
  CHECK_THAT(shell("partylog retime copy again").err, mentions("not ahead of the clock"));
}

TEST_CASE("a retimed log keeps an erased player's hash no longer than a token lives") {
  World world;
  world.now = system_time() + ten_years;
  world.run("ann", Connect{});
  world.erase({"ann"});
  const Scratch scratch;
  retime(*world.log, scratch / "copy");
  const ErasedPlayers erased = ErasedPlayers::of(*read_log(scratch / "copy")).value();
  CHECK(erased.next_expiry() >= erased.erased_at("ann").value() + limits::token_life);
  CHECK(erased.next_expiry() <= system_time() + limits::token_life);
}

TEST_CASE("any log with leaps can be retimed") {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    INFO(seed);
    Dice dice{seed};
    World world{random_rules(dice)};
    RandomPlay play{world};
    for (int leap = 0; leap < 3; ++leap) {
      world.now += leap == 0 ? Duration{} : Duration{10 * ten_years};
      for (int step = 0; step < 60; ++step) play.play(dice.bits());
    }
    if (dice.chance(50)) world.engine->prune(world.commits.at(world.commits.size() / 2).at);
    const Scratch scratch;
    const Copy copy = retime(*world.log, scratch / "copy");
    CHECK(copy.state.time() <= system_time());
    CHECK(copy.state.cursor().position == world.state().position);
    CHECK(rosters_in(copy.state) == rosters_in(world.view()));
  }
}

}  // namespace partylog::test
