#include <fstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <partylog/replay/copies.hpp>
#include <partylog/replay/redecide.hpp>
#include <partylog/replay/verify.hpp>
#include <partylog/replay/why.hpp>

#include "log/store/commit_reader.hpp"
#include "log/store/opening.hpp"
#include "log/store/rocks/rocks_log.hpp"
#include "log/store/rocks/staging.hpp"
#include "projections/index/index.hpp"
#include "projections/snapshot/rebuild.hpp"
#include "replay/copy/new_log.hpp"
#include "replay/history/empty_history.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/faulty_disk.hpp"
#include "tests/support/files.hpp"
#include "tests/support/random_play.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/stored_text.hpp"

namespace partylog::test {
namespace {

/// Random play, pruned halfway if `pruned`.
std::unique_ptr<World> played(std::uint64_t seed, bool pruned) {
  Dice dice{seed};
  auto world = std::make_unique<World>(random_rules(dice), memory_log(), eager_maintenance);
  RandomPlay play{*world};
  for (int step = 0; step < 400; ++step) {
    play.play(dice.bits());
    if (step % 150 == 0) world->reopen();
  }
  if (pruned) world->engine->prune(world->commits[world->commits.size() / 2].at);
  world->engine->close();
  return world;
}

}  // namespace

TEST_CASE("a backup and an import are the same log, and can be written to") {
  const auto world = played(GENERATE(1U, 2U, 3U), GENERATE(false, true));
  const Scratch scratch;
  {
    std::ofstream file{scratch / "export"};
    export_log(*world->log, file);
  }
  CHECK(backup(*world->log, scratch / "backup").state.digest() == world->view().digest());
  CHECK(import_log(scratch / "export", scratch / "import").state.digest() ==
        world->view().digest());
  // An import lacks the key.
  CHECK(replay(*read_log(scratch / "backup")).state.state().hash_key == world->state().hash_key);
  for (const char* copy : {"backup", "import"}) {
    CHECK(read_log(scratch / copy)->known_head().log == world->log->known_head().log);
    CHECK(exactly(read_all(*read_log(scratch / copy))) == exactly(read_all(*world->log)));
    Engine::open(scratch / copy, {.max_clock_leap = never}).execute("ann", Connect{});
    CHECK_FALSE(verify(*read_log(scratch / copy)).damage);
  }
}

TEST_CASE("the first writer of an imported log ends its codes, and why knows of that") {
  const World original{Rules::lobby()};
  original.gather({"ann", "bob"});
  original.gather({"cat", "dan"});
  const std::string code = original.run("ann", CreateCode{}).code;
  original.run("cat", CreateCode{});
  const Scratch scratch;
  {
    std::ofstream file{scratch / "export"};
    export_log(*original.log, file);
  }
  import_log(scratch / "export", scratch / "import");
  World world{{}, open_log(scratch / "import", Access::write)};
  CHECK(world.state().codes.size() == 0);
  world.run("eve", Connect{});
  CHECK(world.run("eve", Join{code}).reason() == Reason::invalid_code);
  CHECK_THAT(why(*world.log, "eve", utc()).setbacks.at(0).text,
             mentions("older than the import of the log"));

  const std::string fresh = world.run("ann", CreateCode{}).code;
  world.reopen();
  CHECK(world.run("eve", Join{fresh}));
  CHECK(redecide(*world.log).divergences() == 0);
}

TEST_CASE("a pruned log keeps its state, its later history and its decisions") {
  const auto world = played(GENERATE(1U, 2U, 3U, 4U), true);
  Log& log = *world->log;
  const Position first = extent_of(log).first;
  REQUIRE(first > Position{100});
  CHECK(verify(log).state.digest() == world->view().digest());
  CHECK(redecide(log).divergences() == 0);
  CHECK(Engine::open(world->log, {.resume = false, .max_clock_leap = never}).digest() ==
        world->view().digest());

  std::vector<Commit> later = read_all(*log_of(world->commits), {.player = "ann"});
  std::erase_if(later, [&](const Commit& commit) { return commit.position < first; });
  CHECK(exactly(read_all(log, {.player = "ann"})) == exactly(later));
  CHECK_THROWS_WITH(state_at(log, {first - 2}), mentions("pruned"));
  CHECK_THROWS_WITH(Engine::open(world->log, {.max_clock_leap = never}).subscribe({}, {}),
                    mentions("pruned"));
  CHECK_THAT(explain_empty_history(log, {.player = "zed"}, utc()), mentions("pruned"));
}

TEST_CASE("an eviction is explained rightly when its beginning has been pruned") {
  World world{Rules::coop()};
  world.gather({"ann", "bob"});
  world.run("bob", Disconnect{});
  world.wait(2min);
  world.engine->prune(start + 1min);
  CHECK_THAT(why(*world.log, "bob", utc()).setbacks.at(0).text,
             mentions("dropped at 21:00:00 and 2m of grace ran out"));
}

TEST_CASE("what an interrupted prune leaves from before the base is ignored") {
  const Scratch scratch;
  FaultyDisk disk;
  World world{{}, open_rocks_log(scratch / "log", Access::create, disk.env()), eager_maintenance};
  for (int player = 0; number(world.state().position) < 15; ++player)
    world.run(std::to_string(player), Connect{});
  world.engine->settle();
  // One frame, so that a base within it leaves a gap after the snapshot and the segment.
  for (int left = 2; left > 0; --left) REQUIRE(world.engine->submit({"ann", Connect{}}, {}, {}));
  world.engine->flush();
  Projection base = beginning_of(*world.log);
  fold(base, *world.log, {Position{16}});
  const std::string digest = world.view().digest();

  // The base reaches the disk, but the frames and the derived data from before it stay.
  // The first table holds what was in memory, and the second is the one that would drop them.
  disk.plan(Fault::full_disk, 2, ".sst");
  CHECK_THROWS_AS(world.log->prune({base.head, encode_snapshot(base)}), StoreError);
  const auto log = read_log(scratch / "log");
  REQUIRE(base_of(*log).head == base.head);
  REQUIRE(snapshots_of(*log).back().position < base.head.position);

  const Verification verification = verify(*log);
  CHECK_FALSE(verification.damage);
  CHECK(verification.notes.empty());
  CHECK(state_at(*log).state.digest() == digest);
  CHECK_THROWS_WITH(state_at(*log, {Position{12}}), mentions("pruned"));
  CHECK(Index{*log}.covered().empty());
}

TEST_CASE("a running host prunes, and the commits leave the disk", "[threads]") {
  const Scratch scratch;
  World world{{}, open_rocks_log(scratch / "log", Access::create)};
  const auto reader = read_log(scratch / "log");
  simulate(world, 20, 5000);
  const auto size = [&] {
    std::size_t bytes = 0;
    for (const auto& file : files_in(scratch / "log")) bytes += file.second.size();
    return bytes;
  };
  const std::size_t before = size();
  const Position last = world.state().position;
  CHECK(world.engine->prune(world.now + 1h).first == last);
  CHECK(size() < before / 10);
  world.run("ann", Connect{});
  CHECK(verify(*reader).state.digest() == world.view().digest());
}

TEST_CASE("erasing treats the same text in data the same, whoever wrote it and when") {
  const Scratch scratch;
  const World world{{.require_connection = false}};
  world.run("bob", Create{.access = PartyAccess::open,
                          .data = {{"Wonder", "1"}, {"al", "2"}, {"host", "al"}}});
  world.run("al", Connect{.name = "Wonder"});
  world.run("al", Enter{.player = "bob"});
  world.run("bob", SetData{{{"Wonder", ""}, {"host", "Wonder"}}});
  world.run("bob", Promote{"al"});
  world.run("al", SetData{{{"secret@example.com", "secret"}}, {{"mode", "raid"}}});
  world.run("al", Promote{"bob"});
  world.run("bob", SetData{.tags = {{"mode", "raid"}}});

  const ErasedCopy erased = erase(*world.log, scratch / "copy", {"al"});
  const auto log = read_log(scratch / "copy");
  CHECK_THAT(fmt::to_string(fmt::join(exactly(read_all(*log)), "\n")),
             !mentions("Wonder") && !mentions("secret") && !mentions("\"al\""));
  CHECK(erased.copy.state.party_of("bob")->data == nullptr);
  CHECK(*erased.copy.state.party_of("bob")->tags == TextMap{{"mode", "raid"}});
  CHECK(redecide(*log).divergences() == 0);
}

TEST_CASE("erasing keeps any log sound and deciding the same") {
  const auto world = played(GENERATE(1U, 2U, 3U), GENERATE(false, true));
  const Scratch scratch;
  erase(*world->log, scratch / "copy", {"bob"});
  const auto log = read_log(scratch / "copy");
  CHECK(read_all(*log, {.player = "bob"}).empty());
  CHECK(redecide(*log).divergences() == 0);
}

TEST_CASE("the scratch copy of an erasure cannot be read from its files") {
  const World world;
  world.run("secret-id", Connect{});
  NewLog copy = NewLog::copy_of(*world.log, stage_temporarily, {}, {});
  CHECK(copy.check().state.digest() == world.view().digest());
  std::size_t bytes = 0;
  for (const auto& file :
       std::filesystem::recursive_directory_iterator{std::filesystem::temp_directory_path()}) {
    if (!file.is_regular_file() || file.path().string().find("-scratch-") == std::string::npos)
      continue;
    const std::string text = expanded(read_file(file));
    CHECK_THAT(text, !mentions("secret-id") && !mentions("partylog") && !mentions("rocksdb"));
    bytes += text.size();
  }
  CHECK(bytes > 0);
}

TEST_CASE("erasing into a copy clears what a killed run has left, and not what is in use") {
  const Ran ran = Shell{}(R"(partylog init log >&2; partylog simulate log --commands 100 >&2
    mkdir -p tmp/partylog-scratch-{killed,busy}/.partial/commits tmp/other/.partial
    TMPDIR=$PWD/tmp flock tmp/partylog-scratch-busy partylog erase log new --player player1 >&2
    echo tmp/*/.partial; ls tmp | wc -l)");
  CHECK(ran.out == "tmp/other/.partial tmp/partylog-scratch-busy/.partial\n2\n");
}

TEST_CASE("no copy overwrites anything, and a failed one leaves nothing") {
  const auto [script, status, cause] = GENERATE(table<std::string, int, std::string>({
      {"partylog backup log log", 3, "already holds a log"},
      {"partylog salvage log .", 3, "in use for something else"},
      {"partylog erase log log --player player1", 3, "already holds a log"},
      {"partylog erase log new --player Player1", 2, "did you mean 'player1'"},
      {"TMPDIR=missing partylog erase log new --player player1", 3, "temporary directory"},
      {"partylog import log export", 3, "already holds a log"},
      {"head -n 20 export | partylog import new", 2, "cut short"},
      {"head -c 3000 export | partylog import new", 2, "cut short"},
      {"sed -n '1,20{20s/}$/,}/;p}' export | partylog import new", 2, "line 20: bad JSON"},
      {R"(tr '\n' '\r' < export | partylog import new --partial)", 2, "line 1: bad JSON"},
      {"sed '5s/.$//' export | partylog import new --partial", 2, "line 5: bad JSON"},
      {"sed 5d export | partylog import new", 2, "line 5: expected position 5, not 6"},
      {"sed 's/\"max_size\":4/\"max_size\":5/' export | partylog import new", 2,
       "has been changed"},
      {R"(sed '2s/"command":{/&"request_id":"forged",/' export | partylog import new)", 2,
       "has been changed"},
      {"sed '1s/\"format\":3/\"format\":7/' export | partylog import new", 3, "in format 7"},
      {"sed '3s/Connected/Teleported/' export | partylog import new", 2, "line 3"},
      {"partylog import new < /dev/null", 2, "no commits"},
      {"partylog export log > /dev/full", 3, "No space left"},
  }));
  INFO(script);
  const Shell shell;
  REQUIRE(
      shell("partylog init log; partylog simulate log --commands 100; partylog export log > export")
          .status == 0);
  const auto before = files_in(shell / "log");
  const Ran ran = shell(script);
  CHECK(ran.status == status);
  CHECK_THAT(ran.err, mentions(cause));
  CHECK((files_in(shell / "log") == before));
  CHECK_FALSE(exists(shell / "new"));
}

TEST_CASE("a partial import takes the whole lines of an export that was cut") {
  const auto lines =
      Shell{}(
          R"(partylog init log >&2; partylog simulate log --commands 50 >&2; partylog export log > export
    head -c 3000 export | wc -l; head -c 3000 export | partylog import new --partial --json)")
          .lines();
  CHECK(lines.at(1).at("position") == lines.at(0));
}

TEST_CASE("an interrupted copy is no log, and can be made again", "[any system]") {
  const Ran ran = Shell{}(R"(partylog init log > /dev/null; mkfifo pipe; exec 3<> pipe
    partylog import new pipe 3>&- & partylog export log >&3
    until [[ -e new/.partial/commits ]]; do sleep 0.01; done; kill -KILL $!; wait $! || true
    partylog verify new || echo $?
    partylog export log | sed 's/$/\r/' | partylog import new --json; ls -A new | wc -l)");
  const auto lines = ran.lines();
  REQUIRE(lines.size() == 3);
  CHECK(lines[0] == 3);
  CHECK(lines[1].at("position") == 1);
  CHECK(lines[2] == 2);
}

TEST_CASE("backups beside a live writer are whole", "[threads][any system]") {
  const Ran ran = Shell{}(R"(partylog init log > /dev/null
    while echo '{"do":"connect","actor":"ann"}'; do sleep 0.001; done | partylog apply log > answers & writer=$!
    until [[ -s answers ]]; do sleep 0.01; done
    for copy in 1 2 3; do partylog backup log copy$copy --json; done
    kill $writer; wait $writer || true
    for copy in 1 2 3; do partylog replay log --json --position $(partylog history copy$copy --json | wc -l); done)");
  const auto lines = ran.lines();
  REQUIRE(lines.size() == 6);
  CHECK(lines[2].at("position").as_int64() > lines[0].at("position").as_int64());
  for (std::size_t copy = 0; copy < 3; ++copy)
    CHECK(lines[copy].at("digest") == lines[copy + 3].at("digest"));
}

}  // namespace partylog::test
