#include "projections/index/index.hpp"

#include <sstream>

#include <fmt/format.h>

#include <partylog/replay/copies.hpp>
#include <partylog/replay/verify.hpp>
#include <partylog/replay/why.hpp>

#include "replay/history/directory.hpp"
#include "replay/history/empty_history.hpp"
#include "replay/stats/counts.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/gated_log.hpp"
#include "tests/support/random_play.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/stored_text.hpp"

namespace partylog::test {
namespace {

std::string found_by(Log& log, std::string_view text) {
  std::string all;
  for (const KnownPlayer& player : players_called(log, text)) all += json_line(player_json(player));
  return all;
}

}  // namespace

TEST_CASE("property: the directory and the counts are those of a full scan, through pruning") {
  check_property([] {
    const Script script = draw_script();
    World world{script.rules, memory_log(), eager_maintenance};
    RandomPlay play{world};
    for (const std::uint64_t seed : script.steps) {
      play.play(seed);
      Dice dice{seed + 1};
      if (dice.chance(10))
        world.run(dice.among(cast()), Connect{.name = dice.one_of({"Al", "AL", "Ünal"})});
      if (dice.chance(3)) world.engine->prune(dice.among(world.commits).at);
    }
    world.engine->close();
    Log& log = *world.log;
    expect(!verify(log).damage, world, "the index agrees with the commits");

    const Statistics blank{.start = start, .interval = 24h * 365, .has_estimates = true};
    Counts indexed{blank,
                   {.since = start, .until = world.now, .refused = script.steps.size() % 2 == 0}};
    Counts scanned = indexed;
    Index index{log};
    for (const Commit& commit : read_all(log)) {
      const std::int64_t segment = index.shape().segment_of(commit.position);
      const std::vector<SegmentCounts> counts = index.counts(segment, segment);
      if (counts.empty()) indexed.add(commit);
      if (!counts.empty() && index.shape().segment_end(commit.position - 1) == commit.position)
        indexed.add(counts[0]);
      scanned.add(commit);
    }
    const auto rows = [](const Statistics& found) {
      std::string text = std::to_string(found.commits);
      for (const auto* all : {&found.events, &found.refusals}) {
        for (const Series& row : *all)
          text += fmt::format(" {}:{} {} {}", row.name, row.cause, row.total, row.players);
      }
      return text;
    };
    expect(rows(indexed.result()) == rows(scanned.result()), world, "the counts are the same");

    const auto directory = [&] {
      return found_by(log, "al ") + found_by(log, "üNAL") + found_by(log, "BOB");
    };
    const std::string with_index = directory();
    log.derived().remove_store({});
    expect(directory() == with_index, world, "the directory is the same");
  });
}

TEST_CASE("the directory has each name, and forgets what is pruned") {
  World world{{.offline_grace = 0s}, memory_log(), eager_maintenance};
  for (const char* name : {"Ödön", "secret"}) {
    world.run("bob", Connect{.name = name});
    world.wait(1h);
  }
  world.run("bob", Disconnect{});
  world.wait(1h);
  for (int more = 0; more < 40; ++more) world.run("ann", Connect{.name = "ödön"});
  world.engine->settle();
  const std::vector<KnownPlayer> found = players_called(*world.log, " ÖDÖN");
  REQUIRE(found.size() == 2);
  CHECK((found[1].id == "bob" && found[1].seen.first == start && found[1].seen.last == start + 2h));
  CHECK((found[1].names.at(1).name == "secret" && found[1].names.at(1).seen.first == start + 1h));

  world.engine->prune(world.now);
  CHECK(players_called(*world.log, "ödön").size() == 1);
  CHECK_THAT(stored_text(*world.log), !mentions("secret") && !mentions("bob"));
}

TEST_CASE("a question about a window reads no more of a log that is ten times as long",
          "[threads]") {
  const auto frames_read = [](int rounds) {
    const auto log = std::make_shared<GatedLog>();
    World world{{}, log, {.index = {4, 16, 4}, .snapshot_commits = 64}};
    world.run("bob", Connect{.name = "Bobby"});
    for (int round = 0; round < rounds; ++round) {
      world.now += 5s;
      world.gather({"ann", "bob"});
      world.run("ann", Kick{"bob"});
      world.run("bob", Leave{});
      world.run("ann", Leave{});
      world.run("cat", Connect{});
      world.engine->settle();
    }
    const Time since = world.now - 5s;
    world.gather({"ann", "bob"});
    world.run("ann", StartReadyCheck{5s});
    world.run("bob", Invite{"cat"});
    world.wait(1min);
    world.run("bob", Queue{});
    world.engine->close();
    log->take_frames_read();
    CHECK(why(*log, "bob", utc(), since).setbacks.size() == 7);
    CHECK_THAT(explain_empty_history(*log, {.player = "Bob"}, utc()), mentions("did you mean"));
    CHECK(players_called(*log, "bobby").size() == 1);
    return log->take_frames_read();
  };
  const int of_short_log = frames_read(32);
  CHECK(frames_read(320) < of_short_log * 11 / 10);
}

TEST_CASE("verify finds a row that the index has lost") {
  World world{{}, memory_log(), eager_maintenance};
  simulate(world, 4, 100);
  world.engine->close();
  const auto store = world.log->derived().write_store({});
  const KeyRange range = GENERATE(index_layout::directory(), index_layout::eras(1, 1));
  store->write(std::array{KeyValue{store->scan(range, 1).at(0).key, ""}});
  CHECK_THAT(verify(*world.log).damage.value_or(DamageError{{}, ""}).what(),
             mentions("the index disagrees"));
}

TEST_CASE("old snapshots are thinned out, and every moment is still there") {
  World world{{}, memory_log(), {.snapshot_commits = 10}};
  for (int day = 0; day < 400; ++day) {
    world.now += 6h;
    world.run("ann", Connect{.name = std::to_string(day)});
    world.engine->settle();
  }
  const std::vector<SnapshotFile> files = snapshots_of(*world.log);
  const auto is_old = [&](const SnapshotFile& file) { return file.time < world.now - 35 * 24h; };
  CHECK(std::ranges::count_if(files, is_old) == 4);
  CHECK(files.size() >= 4 + 12);
  CHECK(state_at(*world.log, {Position{150}}).state.digest() ==
        replay(*world.log, {Position{150}}).state.digest());
}

TEST_CASE("the index from before an erasure is not called damaged until that is finished") {
  World world{{}, memory_log(), eager_maintenance};
  simulate(world, 4, 100);
  world.engine->close();
  // Its commits have other hashes, as they have after a rewrite.
  std::vector<Commit> commits = world.commits;
  commits.at(1).request.origin = "rewritten";
  const auto notes = [&] {
    const auto rewritten = log_of(commits);
    rewritten->derived().write_store({})->write(
        world.log->derived().read_store({})->scan({"", "\xff"}, SIZE_MAX));
    return verify(*rewritten).notes;
  };
  const auto append = [&](Change change) {
    Commit commit = commits.back();
    commit.position = commit.position + 1;
    commit.events = {{std::move(change)}};
    commits.push_back(std::move(commit));
  };
  append(ErasureRequested{{"ann"}});
  CHECK_THAT(notes().at(0), mentions("Verify again") && !mentions("damaged"));
  append(ErasureFinished{commits.back().position});
  CHECK_THAT(notes().at(0), mentions("The index is damaged"));
}

TEST_CASE("stats over a long log come from the index, and an old index is replaced", "[threads]") {
  const auto lines =
      Shell{}(
          R"(partylog init log >&2; mkdir log/derived; echo old > log/derived/index-000000000000000
    partylog simulate log --players 3000 --commands 270000 >&2; ls log/derived | grep -c index- || true
    partylog stats log --json; partylog stats log --json --exact; partylog stats log --json --interval 7s
    rm -r log/derived; partylog stats log --json; partylog stats log --json --interval 7s)")
          .lines();
  REQUIRE(lines.size() == 6);
  CHECK(lines[0] == 0);
  CHECK((lines[1] == lines[4] && lines[3] == lines[5]));
  CHECK((lines[1].at("players_estimated") == true && lines[2].at("players_estimated") == false));
  for (std::size_t row = 0; row < lines[2].at("events").as_array().size(); ++row) {
    const json::value& exact = lines[2].at("events").at(row);
    const json::value& fast = lines[1].at("events").at(row);
    CHECK(fast.at("by_interval") == exact.at("by_interval"));
    CHECK(std::abs(fast.at("players").as_int64() - exact.at("players").as_int64()) <=
          exact.at("players").as_int64() / 9);
  }
}

TEST_CASE("a feed resumes exactly, or says that it cannot") {
  const Shell shell;
  const Ran ran =
      shell(R"(partylog init log --at '1d ago' >&2; partylog simulate log --commands 200 >&2
    partylog history log --json > all; head -n 77 all > feed; partylog history log --json --after 77 >> feed; cmp all feed
    partylog history log --json --after $(wc -l < all)
    partylog prune log --before now --dry-run --json; partylog prune log --before now --json)");
  CHECK(ran.status == 0);
  CHECK(ran.lines().at(0) == ran.lines().at(1));
  CHECK_THAT(shell("partylog history log --after 77").err, mentions("the commits from 78 to"));
  CHECK_THAT(shell("partylog history log --after 9999").err, mentions("no position 9999"));
}

TEST_CASE("a player's export has their own data, and of others only what they were shown") {
  const World world{{.notify_decline = false}};
  for (const char* other : {"ann", "cat", "dan"})
    world.run(other, Connect{"secret-phone", "secret name"});
  world.run("bob", Connect{"own-phone", "Bobby"});
  world.gather({"ann", "bob", "cat"});
  world.run("ann", SetReady{true, Properties{.string_properties = {{"city", "secret-city"}}}});
  world.run("ann", SetMemberData{{{"class", "secret-class"}}});
  world.run("bob", SetMemberData{{{"class", "own-class"}}});
  world.run({.actor = "bob", .command = Invite{"dan"}, .origin = "secret-trace"});
  world.run("dan", Decline{.from = "bob"});
  world.run({"dan", Invite{"bob"}}, {.veto = true});
  world.run("ann", Kick{"cat"});
  world.run({.command = ForceRemove{"bob", "secret note"}, .origin = "secret-operator"});
  world.run("dan", Create{});
  world.run("dan", Ban{"bob"});
  world.run({"bob", Invite{"cat"}}, {.veto = true});
  world.run("bob", Enter{.player = "ann"});
  world.run("secret-leader", Connect{});
  const PartyId asked =
      world.run("secret-leader", Create{.access = PartyAccess::request}).party->id;
  world.run("bob", AskToJoin{.party = asked});
  world.run("secret-leader", Reject{"bob"});

  std::ostringstream out;
  export_player(*world.log, "bob", out);
  CHECK_THAT(out.str(), mentions("own-phone") && mentions("Bobby") && mentions("own-class") &&
                            mentions(R"({"type":"Left","player":"cat","party":1})") &&
                            mentions(R"("player":"bob","cause":"removed")"));
  CHECK_THAT(out.str(), !mentions("secret") && !mentions("veto") && !mentions("declined") &&
                            !mentions("private") && mentions("rejected") && !mentions("Kicked") &&
                            !mentions("Banned"));
  CHECK_THROWS_WITH(export_player(*world.log, "Bob", out), mentions("did you mean"));
}

}  // namespace partylog::test
