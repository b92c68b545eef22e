#include <sstream>

#include <fmt/format.h>

#include <partylog/engine/configuration.hpp>
#include <partylog/engine/manual_clock.hpp>
#include <partylog/replay/copies.hpp>
#include <partylog/replay/redecide.hpp>
#include <partylog/replay/verify.hpp>

#include "log/json/json.hpp"
#include "log/store/rocks/rocks_log.hpp"
#include "log/text/text.hpp"
#include "replay/history/directory.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/postgres.hpp"
#include "tests/support/random_play.hpp"
#include "tests/support/stored_text.hpp"

namespace partylog::test {
namespace {

std::filesystem::path golden_directory() {
  return std::filesystem::path{PARTYLOG_TESTS_DIR} / "golden";
}

/// JSON may gain fields, and nothing else may change.
bool is_within(const json::value& old, const json::value& now) {
  if (old.is_array() && now.is_array())
    return std::ranges::equal(old.get_array(), now.get_array(), is_within);
  if (!old.is_object() || !now.is_object()) return old == now;
  return std::ranges::all_of(old.get_object(), [&](const auto& field) {
    const json::value* value = now.get_object().if_contains(field.key());
    return value != nullptr && is_within(field.value(), *value);
  });
}

/// Verifies it, with its snapshots and its index, and returns its digest.
std::string verified_digest(Log& log) {
  const Verification verification = verify(log);
  CHECK_FALSE(verification.damage);
  // That note depends on when the test runs.
  for (const std::string& note : verification.notes)
    CHECK_THAT(note, mentions("ahead of the clock"));
  return verification.state.digest();
}

/// Checks that `log` is sound, and has the digest and the commits that its release saw in it.
void check_is_whole(Log& log, const std::filesystem::path& golden) {
  CHECK(verified_digest(log) + "\n" == read_file(golden / "digest"));
  History history{log, {}};
  std::istringstream lines{read_file(golden / "history.jsonl")};
  for (std::string line; std::getline(lines, line);) {
    const Commit* commit = history.next();
    REQUIRE((commit != nullptr && is_within(json::parse(line), json::parse(exactly(*commit)))));
  }
  CHECK(history.next() == nullptr);
}

/// Writes to the log, erases `player` from it and prunes it, in either order.
void check_lives_on(const Location& location, const PlayerId& player, bool prunes_first) {
  const auto log = read_log(location);
  const Extent old = extent_of(*log);
  REQUIRE_FALSE(read_all(*log, {.player = player}).empty());
  const ManualClock clock{old.last_at + 1s};
  Engine engine = Engine::open(location, {.clock = clock});
  CHECK(engine.execute("newcomer", Connect{}));
  engine.settle();
  CHECK(verified_digest(*log) == engine.digest());
  CHECK(read_all(*log).back().format == format_version);

  if (prunes_first) CHECK(engine.prune(clock()).first > old.first);
  engine.erase_and_wait({player});
  CHECK(verified_digest(*log) == engine.digest());
  CHECK(look_up_players(*log, {player}).empty());
  if (!prunes_first) CHECK(engine.prune(clock()).first > old.first);
  CHECK(verified_digest(*log) == engine.digest());
}

}  // namespace

TEST_CASE("the logs of every released format open whole, and live on") {
  const bool prunes_first = GENERATE(false, true);
  int logs = 0;
  for (const std::filesystem::path& golden :
       std::filesystem::directory_iterator{golden_directory()}) {
    if (exists(golden / "dump.sql")) continue;
    INFO(golden);
    ++logs;
    const Scratch scratch;
    copy(golden / "log", scratch / "log", std::filesystem::copy_options::recursive);
    check_is_whole(*read_log(scratch / "log"), golden);
    check_lives_on(scratch / "log", "bob", prunes_first);
  }
  CHECK(logs >= 20);
}

#ifdef PARTYLOG_POSTGRES
TEST_CASE("the dumps of every released format restore whole, and live on") {
  const auto [format, name] = GENERATE(table<int, std::string>({{1, "whole"},
                                                                {1, "pruned"},
                                                                {2, "whole"},
                                                                {2, "pruned"},
                                                                {2, "erased"},
                                                                {3, "whole"},
                                                                {3, "pruned"},
                                                                {3, "erased"}}));
  const bool prunes_first = GENERATE(false, true);
  CAPTURE(format, name, prunes_first);
  const auto golden = golden_directory() / fmt::format("{}-postgres", format);
  const Postgres database;
  database.sql(fmt::format("\\i '{}'", (golden / "dump.sql").string()));
  const Location realm = database.realm(name);
  check_is_whole(*read_log(realm), golden / name);
  {
    // What golden_dump.sh left under way goes on working.
    const ManualClock clock{extent_of(*read_log(realm)).last_at};
    Engine engine = Engine::open(realm, {.resume = false, .clock = clock});
    CHECK(engine.execute({.actor = "ann", .command = Create{}, .request_id = "first"}).repeated);
    const std::string code = read_file(golden / name / "code");
    CHECK(engine.execute("cat", Join{std::string{trimmed(code)}}));
    CHECK(engine.same_party("cat", "golden-bob"));
  }
  REQUIRE_THAT(stored_text(*read_log(realm)), mentions("Golden Bob"));
  check_lives_on(realm, "golden-bob", prunes_first);
  CHECK_THAT(stored_text(*read_log(realm)), !mentions("olden"));
}
#endif

TEST_CASE("the commits of format 1 decide the same again, and import as they were exported") {
  const std::string name = GENERATE("casual", "strict", "coop", "ranked");
  const auto golden = golden_directory() / ("1-" + name);
  const Scratch scratch;
  const Copy copy = import_log(golden / "history.jsonl", scratch / "log", Ending::partial);
  CHECK(copy.state.digest() + "\n" == read_file(golden / "digest"));
  CHECK(copy.state.rules().match_offline);
  for (const DivergenceKind& kind : redecide(*read_log(scratch / "log")).kinds) {
    // These are the results that have been corrected since.
    CHECK_THAT(kind.name,
               mentions("disconnect: forbidden -> ") || mentions("disconnect: rate_limited -> ") ||
                   mentions("force_remove: other events") || mentions("queue: ok -> not_ready"));
  }
}

// Run by name when the format version rises. It never touches a log that exists.
TEST_CASE("write golden logs", "[.]") {
  for (const std::string name :
       {"lobby", "casual", "strict", "coop", "ranked", "queues", "pruned", "erased"}) {
    const auto golden = golden_directory() / (std::to_string(format_version) + "-" + name);
    const bool is_preset = name != "queues" && name != "pruned" && name != "erased";
    const Rules with_queue{
        .queues = {
            {"q", {.team_size = 2, .min_team_size = 1, .fill_wait = 1s, .accept_within = 1min}}}};
    World world{is_preset ? preset(name) : with_queue,
                open_rocks_log(golden / "log", Access::create)};
    const std::size_t commits = name == "queues" ? 3000 : 400;
    RandomPlay play{world};
    for (Dice dice{name.size() + as_bytes(name).front()}; world.commits.size() < commits;)
      play.play(dice.bits());
    if (name == "pruned") world.engine->prune(world.commits[350].at);
    if (name == "erased") world.erase({cast().front()});
    world.engine->close();
    std::string history;
    for (const std::string& line : exactly(read_all(*world.log))) history += line + "\n";
    write_file(golden / "history.jsonl", history);
    write_file(golden / "digest", world.view().digest() + "\n");
    CHECK_FALSE(history.empty());
  }
}

}  // namespace partylog::test
