#include <fmt/format.h>
#include <fmt/ranges.h>

#include <partylog/engine/manual_clock.hpp>
#include <partylog/replay/copies.hpp>
#include <partylog/replay/redecide.hpp>
#include <partylog/replay/verify.hpp>

#include "log/store/opening.hpp"
#include "log/store/rocks/rocks_log.hpp"
#include "projections/erasure/erased_players.hpp"
#include "projections/index/index.hpp"
#include "projections/snapshot/rebuild.hpp"
#include "replay/history/directory.hpp"
#include "replay/past/rebuilding.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/faulty_disk.hpp"
#include "tests/support/frames.hpp"
#include "tests/support/postgres.hpp"
#include "tests/support/random_play.hpp"
#include "tests/support/stored_text.hpp"

namespace partylog::test {
namespace {

/// Gives a player every kind of personal text, all of it with `secret` in it.
void play_a_secret_life(World& world, const std::string& id) {
  const Properties properties{.string_properties = {{"city", "secret-city"}}};
  world.gather({"ann", id, "bob"});
  world.run({.actor = id,
             .command = Connect{"secret-phone", "secret name"},
             .request_id = "secret-request",
             .origin = "secret-trace"});
  world.run(id, SetMemberData{{{"secret-key", "secret-class"}}});
  world.run("bob", SetMemberData{{{"vote", id}, {"class", "mage"}}});
  world.run({.actor = "ann",
             .command = SetData{{{"vote of " + id, "for secret name"}, {"map", "docks"}}},
             .request_id = "r"});
  world.run("ann", Promote{id});
  world.run(id, SetData{{{"title", "secret-title"}}, {{"motto", "secret-motto"}}});
  world.run(id, SetReady{true, properties});
  world.run("cat", Connect{.name = "Cat"});
  world.run("cat", Create{});
  world.run("cat", Ban{id});
  for (int refused = 0; refused < 25; ++refused) world.run(id, Join{"WRONG", "secret-address"});
  world.wait(1s);
  world.run({.command = ForcePromote{"bob", "secret name asked"}});
  for (int more = 0; more < 70; ++more) world.run("dan", Connect{});
}

}  // namespace

TEST_CASE("erasing into a copy does what erasing in place does, and leaves the original") {
  const Scratch scratch;
  World world{Rules::coop()};
  play_a_secret_life(world, "secret-id");
  if (GENERATE(false, true)) world.engine->prune(world.now);
  const Head original = world.log->known_head();

  const auto [copy, receipt] = erase(*world.log, scratch / "copy", {"nobody", "secret-id"}, "dana");
  CHECK(world.log->known_head() == original);
  CHECK(receipt.unknown == std::vector<std::size_t>{0});
  CHECK(receipt.requested == Cursor{original.log, original.position + 1});
  CHECK(copy.state.time() == world.view().time());
  const auto log = read_log(scratch / "copy");
  CHECK(commit_at(*log, receipt.requested.position).request.origin == "dana");
  CHECK_THAT(stored_text(*log) + text_in_files(scratch / "copy"),
             !mentions("ecret") && mentions("[erased] asked"));
  CHECK(ErasedPlayers::of(*log).value().erased_at("secret-id"));
  CHECK(redecide(*log).divergences() == 0);

  world.erase({"secret-id"});
  CHECK(to_json(*copy.state.party_of("ann")) == to_json(*world.view().party_of("ann")));
}

TEST_CASE("nothing of an erased player ever lies in a copy's directory, though a writer goes on") {
  const Scratch scratch;
  World world{Rules::coop()};
  play_a_secret_life(world, "secret-id");
  for (int round = 0; round < ProgressReporter::stride; ++round)
    REQUIRE(world.engine->submit("bob", Connect{}));
  world.engine->flush();
  int looks = 0;
  const auto look = [&](Position /*reached*/, Position /*end*/) {
    if (looks++ == 0) {
      world.run("secret-id", Connect{.name = "later secret"});
      world.run("bob", SetMemberData{{{"host", "later secret"}}});
    }
    CHECK_THAT(text_in_files(scratch.path()), !mentions("ecret"));
  };
  erase(*world.log, scratch / "copy", {"secret-id"}, {}, look);
  CHECK(looks >= 3);
  CHECK_THAT(stored_text(*read_log(scratch / "copy")), !mentions("ecret"));
}

TEST_CASE("an erased player is in no file or row of a live log", "[threads]") {
  const Scratch scratch;
  std::optional<Postgres> database;
#ifdef PARTYLOG_POSTGRES
  if (GENERATE(false, true)) database.emplace();
#endif
  const bool is_pruned = GENERATE(false, true);
  const Location location = database ? database->realm("eu") : Location{scratch / "log"};
  World world{Rules::coop(), open_log(location, Access::create), eager_maintenance};
  const auto stored = [&] {
    return stored_text(*world.log) + (database ? "" : text_in_files(scratch / "log"));
  };
  play_a_secret_life(world, "secret-id");
  if (is_pruned) world.engine->prune(world.now);
  world.engine->settle();
  const auto followed = read_log(location);
  History follower{*followed, {}};
  const Position first = follower.next()->position;
  const std::vector<std::string> others = exactly(read_all(*world.log, {.player = "dan"}));
  REQUIRE_THAT(stored(), mentions("secret-phone") && mentions("secret name"));

  std::optional<ErasureReceipt> receipt;
  world.engine->erase({"secret-id"}, [&](const ErasureReceipt& given) { receipt = given; }, "dana");
  while (!receipt) REQUIRE(world.run("eve", Connect{}));
  CHECK_THAT(stored(), !mentions("ecret") && mentions("[erased] asked"));
  if (database) CHECK(database->sql("SELECT count(DISTINCT realm) FROM partylog_frames") == "1");

  const Party& party = *world.view().party_of("ann");
  CHECK(party.members.size() == 2);
  CHECK(*party.member("bob")->data == TextMap{{"class", "mage"}});
  if (!is_pruned) CHECK(*party.data == TextMap{{"map", "docks"}});
  CHECK(world.view().party_of("cat")->banned.empty());
  CHECK(exactly(read_all(*world.log, {.player = "dan"})) == others);
  const std::vector<Commit> asked =
      read_all(*world.log, {.after = receipt->requested.position - 1});
  CHECK(asked.front().request.origin == "dana");
  CHECK(world
            .run({.actor = "ann",
                  .command = SetData{{{"vote of secret-id", "for secret name"}, {"map", "docks"}}},
                  .request_id = "r"})
            .repeated);

  Position last = first;
  for (int pass = 0; pass < 2; ++pass) {
    while (const Commit* commit = follower.next()) REQUIRE(commit->position == (last = last + 1));
  }
  CHECK(last == world.state().position);
  world.engine->close();
  CHECK(is_sound(world));
  CHECK_THAT(stored(), !mentions("ecret"));
  CHECK(Index{*world.log}.covered().last > receipt->requested.position - 12);
  CHECK(snapshots_of(*world.log).front().position < receipt->requested.position);
  backup(*world.log, scratch / "backup");
  CHECK(exactly(read_all(*read_log(scratch / "backup"))) == exactly(read_all(*world.log)));
}

TEST_CASE("property: erasing at any moment keeps the log sound, and the others' commits") {
  check_play([](World& world, RandomPlay& play, const Seeds& steps) {
    for (const std::uint64_t seed : steps) {
      play.play(seed);
      Dice dice{seed + 1};
      if (dice.chance(4)) world.engine->erase({dice.among(cast()), dice.among(cast())}, {}, {});
      if (dice.chance(2)) world.engine->prune(dice.among(world.commits).at);
      if (dice.chance(3)) world.reopen();
    }
    world.engine->settle();
    const std::vector<Commit> before = read_all(*world.log);
    world.erase({"bob"});
    world.engine->close();
    expect(is_sound(world), world, "the log is sound");
    expect(look_up_players(*world.log, {"bob"}).empty(), world, "the directory has lost them");
    const std::vector<Commit> after = read_all(*world.log);
    for (std::size_t index = 0; index < after.size(); ++index) {
      expect(!names(after[index], PlayerId{"bob"}), world, "no commit names them");
      if (index >= before.size() || names(before[index], PlayerId{"bob"})) continue;
      expect(to_sentence(before[index], utc()) == to_sentence(after[index], utc()) ||
                 std::ranges::any_of(before[index].events,
                                     [](const Event& event) {
                                       return event.as<DataChanged>() != nullptr ||
                                              event.as<MemberDataChanged>() != nullptr;
                                     }),
             world, "the others' commits read as before");
    }
  });
}

TEST_CASE("the next writer finishes an erasure, wherever the last one stopped") {
  const int steps = GENERATE(0, 1, 2, 3);
  World world{Rules::coop(), memory_log(), eager_maintenance};
  play_a_secret_life(world, "secret-id");
  world.run({.command = Erase{{"secret-id"}}});
  for (int step = 0; step < steps; ++step) {
    world.engine->flush();
    // It drops nothing, and comes after the job that the erasure has begun.
    world.engine->prune(Time{});
  }
  world.engine->abandon();
  world.reopen();
  world.engine->settle();
  world.engine->close();
  CHECK(is_sound(world));
  CHECK_THAT(stored_text(*world.log), !mentions("ecret"));
}

TEST_CASE("an erasure that finds no room says so, stops no command, and is tried again",
          "[threads]") {
  const Scratch scratch;
  FaultyDisk disk;
  const ManualClock clock{start};
  std::string warning;
  Engine engine =
      Engine::open(open_rocks_log(scratch / "log", Access::create, disk.env()),
                   {.clock = clock, .on_error = [&](std::string_view said) { warning = said; }});
  engine.execute("secret-id", Connect{});
  disk.plan(Fault::full_disk, 0, ".staged");
  bool is_erased = false;
  engine.erase({"secret-id"}, [&](const ErasureReceipt& /*receipt*/) { is_erased = true; });
  while (warning.empty()) REQUIRE(engine.execute("ann", Connect{}));
  CHECK_THAT(warning, mentions("will be tried again") && mentions("injected"));
  CHECK((engine.stats().erasures == 1 && engine.next_deadline() == start + 10min));

  Dice dice{1};
  disk.restart(dice);
  clock.advance(10min);
  while (!is_erased) REQUIRE(engine.execute("ann", Connect{}));
  CHECK_THAT(text_in_files(scratch / "log"), !mentions("secret"));
}

TEST_CASE("no receipt tells of an erased player, also if a prune takes the rewrite's place") {
  const bool is_pruned_first = GENERATE(false, true);
  World world{{.require_connection = false}};
  const Request invite{.actor = "bob", .command = Invite{"secret-id"}, .request_id = "r"};
  world.run({.actor = "secret-id", .command = Create{}, .request_id = "secret-request"});
  world.run(invite);
  const Request naming{
      .actor = "cat", .command = Invite{"secret-id"}, .request_id = "to:secret-id"};
  world.run(naming);
  const auto prune = [&] {
    world.now += 1s;
    world.engine->decide({"ann", Connect{}}, {}, world.now);
    world.engine->prune(world.now);
  };
  if (is_pruned_first) prune();
  world.run({.command = Erase{{"secret-id"}}});
  while (!world.state().erasures.front().forgotten_at) world.engine->flush();
  if (!is_pruned_first) {
    // Before any writer can start on the rewrite.
    world.engine->close();
    world.log->prune(as_base(fold_for_base(*world.log, {world.state().position}, world.now)));
    const Frame frame = frame_after(base_of(*world.log).head, world.state().generation,
                                    {{.at = world.now,
                                      .generation = world.state().generation,
                                      .request = {.command = Tick{}},
                                      .format = 2}});
    REQUIRE(world.log->append(base_of(*world.log).head, frame).outcome == Appended::committed);
    world.reopen();
  }
  world.engine->settle();
  prune();
  CHECK_THAT(stored_text(*world.log), !mentions("secret"));
  world.reopen();
  // It does not run twice, and does not confirm whom it was for.
  CHECK(world.run(naming).reason() == Reason::request_id_reused);
  CHECK(world.run(invite).repeated);
  CHECK(world.run({.actor = "bob", .command = Invite{"guess"}, .request_id = "r"}).repeated);
  CHECK(world.run({.actor = "bob", .command = Leave{}, .request_id = "r"}).reason() ==
        Reason::request_id_reused);
}

TEST_CASE("a request whose id an erasure has replaced does not run again") {
  // With snapshots that are later than the early request.
  World world{{.require_connection = false}, memory_log(), eager_maintenance};
  const Request early{.actor = "cat", .command = Invite{"secret-id"}, .request_id = "1:secret-id"};
  const Request late{.actor = "dan", .command = Invite{"secret-id"}, .request_id = "2:secret-id"};
  REQUIRE(world.run(early));
  const Duration window = world.state().rules.request_window;
  // A shorter window does not shorten that of earlier requests.
  world.run({.command = SetRules{{{"request_window", "1s"}}}});
  for (int commit = 0; commit < 20; ++commit) {
    world.wait(1s);
    world.run("ann", SetReady{true});
  }
  world.engine->settle();
  REQUIRE_FALSE(snapshots_of(*world.log).empty());
  world.run({.command = Erase{{"secret-id"}}});
  REQUIRE(world.run(late));
  world.engine->settle();
  world.reopen();
  for (const Request& retry : {early, late})
    CHECK(world.run(retry).reason() == Reason::request_id_reused);
  CHECK_THAT(stored_text(*world.log), !mentions("secret"));
  CHECK(world.run({.actor = "eve", .command = Create{}, .request_id = early.request_id}));
  world.wait(window);
  CHECK(world.run(early));
}

TEST_CASE("a pruned receipt outlives the erasure of a player who joined the party later") {
  World world{{.require_connection = false}};
  world.run("ann", Create{});
  const Request first{.actor = "ann", .command = CreateCode{}, .request_id = "1"};
  REQUIRE(world.run("bob", Join{world.run(first).code}));
  world.run({.actor = "ann", .command = CreateCode{}, .request_id = "2"});
  world.wait(1s);
  world.run("cat", Create{});
  world.engine->prune(world.now);
  world.erase({"bob"});
  world.reopen();
  CHECK(world.run(first).repeated);
}

TEST_CASE("an erasure leaves what others wrote too, and an id that nobody has changes nothing") {
  const World world{{.require_connection = false}};
  world.run("ann", Create{.data = {{"voice", "true"}}});
  world.run("bob", Create{.data = {{"map_id", "7"}}});
  world.run("bob", SetMemberData{{{"mic", "true"}, {"voice", "push"}}});
  const std::string before = to_json(*world.view().party_of("bob"));
  world.erase({"ann", "id"});
  CHECK(to_json(*world.view().party_of("bob")) == before);
}

TEST_CASE("a player whom only a ban in the base names is found, and erased") {
  World world;
  world.gather({"ann", "bob"});
  world.run("ann", Ban{"secret-id"});
  world.wait(1s);
  world.run("ann", Connect{});
  world.engine->prune(world.now);
  CHECK(look_up_players(*world.log, {"secret-id"}).size() == 1);
  world.erase({"secret-id"});
  CHECK_THAT(stored_text(*world.log), !mentions("secret"));
}

TEST_CASE("a player can do nothing while their erasure is under way, and others write in vain") {
  World world{{.invite_offline = true}};
  world.gather({"ann", "bob", "ed"});
  world.run("bob", Connect{.name = "Secret"});
  world.gather({"cy", "di"});
  const int steps = GENERATE(0, 1, 2);
  world.engine->decide({.command = Erase{{"bob"}}}, {}, world.now);
  // Only a call that delivers lets the erasure go on.
  for (int step = 0; step < steps; ++step) world.engine->flush();
  const auto run = [&](PlayerId actor, Command command) {
    return world.engine->decide({std::move(actor), std::move(command)}, {}, world.now);
  };
  REQUIRE_FALSE(world.state().erasures.empty());
  CHECK(run("bob", Connect{.name = "Other"}).reason() == Reason::forbidden);
  if (!world.state().erasures.front().forgotten_at) {
    CHECK(run("ann", SetMemberData{{{"friend", "secret"}}}));
    CHECK(run("cy", Invite{"bob"}));
    CHECK(run("cy", Ban{"bob"}));
  }
  world.engine->settle();
  CHECK(run("bob", Disconnect{}));
  world.engine->flush();
  CHECK_THAT(stored_text(*world.log), !mentions("ecret") && !mentions("Other") && !mentions("bob"));
  CHECK(is_sound(world));
  CHECK(run("bob", Connect{}));
}

TEST_CASE("no hash that an erasure leaves confirms a guess at who it was") {
  const World world;
  world.gather({"ann", "bob"});
  std::vector<Head> heads;
  for (const Commit& commit : read_all(*world.log, {.player = "bob"}))
    heads.push_back(head_at(*world.log, commit.position));
  world.erase({"bob"});
  for (const Head& head : heads) CHECK(head_at(*world.log, head.position) != head);
  for (const Commit& commit : read_all(*world.log)) {
    if (const auto* forget = std::get_if<Forget>(&commit.request.command))
      CHECK(forget->key.empty());
  }
  for (const Commit& commit : world.commits)
    CHECK_THAT(to_json(commit), !mentions("\"key\"") && !mentions("words"));
}

TEST_CASE("the hash that a seal has replaced is no head of the log") {
  const World world;
  world.gather({"ann", "bob"});
  world.erase({"bob"});
  const Position sealed = world.state().position - 1;
  CommitReader reader = CommitReader::starting_after(*world.log, sealed);
  reader.skip_to(Frame::parse(world.log->read(sealed)->next().value()).first() - 1);
  const Head before = reader.head();
  std::vector<Commit> commits;
  while (reader.head().position < sealed) commits.push_back(*reader.next());
  REQUIRE(reader.frame().is_sealed());
  const Head unsealed = frame_after(before, {}, commits).head();
  Frame again = frame_after(before, reader.frame().generation(), commits);
  again.seal(reader.head().hash);
  REQUIRE(again.bytes() == reader.frame().bytes());
  CHECK(contains_head(*world.log, reader.head()));
  CHECK_FALSE(contains_head(*world.log, unsealed));
}

TEST_CASE("an engine erases and keeps only what is recent, in the background", "[threads]") {
  const auto log = memory_log();
  const ManualClock clock{start};
  CHECK_THROWS_WITH(Engine::open(log, {.retention = 0s}), mentions("retention"));
  Engine engine = Engine::open(log, {.clock = clock, .retention = 24h});
  CHECK_THROWS_WITH(engine.erase({""}), mentions("is empty"));
  std::vector<Position> heard;
  engine.subscribe([&](const Commit& commit) { heard.push_back(commit.position); });
  for (int hour = 0; hour < 60; ++hour) {
    engine.execute(fmt::format("player{}", hour), Connect{});
    clock.advance(1h);
  }
  bool is_erased = false;
  engine.erase({"player59"}, [&](const ErasureReceipt& /*receipt*/) { is_erased = true; });
  while (!is_erased || extent_of(*log).first_at < clock() - 24h) {
    engine.tick();
    engine.poll();
  }
  CHECK(extent_of(*log).first_at == clock() - 24h);
  CHECK(engine.next_deadline() > clock());
  CHECK(std::ssize(heard) == number(engine.cursor().position) - 1);
  CHECK_FALSE(engine.is_online("player59"));
  CHECK(verify(*log).state.digest() == engine.digest());
  CHECK_THROWS_WITH(engine.subscribe({}, {}), mentions("pruned"));
}

TEST_CASE("erase takes many players, from a file as people save it") {
  const Shell shell;
  REQUIRE(shell("partylog init log; partylog simulate log --players 20 --commands 300").status ==
          0);
  const auto lines =
      shell(R"(printf '\xef\xbb\xbfplayer1 \r\n\r\nplayer2\r\nplayer1\r\nnobody' > ids
    partylog erase log --players ids --player player3 --dry-run --json
    partylog erase log copy --players ids --json
    partylog erase log --in-place --players ids --origin dana --json
    partylog verify log --json; partylog replay log --check >&2
    for log in log copy; do partylog export $log | grep -c '"player[12]"' || true; done)")
          .lines();
  REQUIRE(lines.size() == 6);
  CHECK(lines[0].at("players").as_array().size() == 4);
  CHECK(lines[1].at("receipt") == lines[2]);
  CHECK(lines[2].at("erased") == 2);
  CHECK(lines[2].at("unknown") == json::array{"nobody"});
  CHECK(lines[3].at("ok") == true);
  CHECK((lines[4] == 0 && lines[5] == 0));

  const auto before = files_in(shell / "log");
  for (const auto& [script, cause] : std::map<std::string, std::string>{
           {"partylog erase log --player player3", "--in-place"},
           {"partylog erase log --in-place", "give --player"},
           {"partylog erase log --in-place --player Player3", "never names"},
           {"echo player3,x | partylog erase log --in-place --players -", "line 1"},
           {"echo player3 | iconv -t UTF-16 | partylog erase log --in-place --players -", "UTF-"},
           {"partylog erase --player player3 --in-place", "give LOG"}}) {
    const Ran ran = shell(script);
    CHECK(ran.status == 2);
    CHECK_THAT(ran.err, mentions(cause));
  }
  CHECK((files_in(shell / "log") == before));
}

TEST_CASE("erase first finishes an erasure that was interrupted") {
  const Shell shell;
  const bool was_forgotten = GENERATE(false, true);
  {
    World world{Rules::coop(), open_log(shell / "log", Access::create)};
    play_a_secret_life(world, "secret-id");
    world.run({.command = Erase{{"secret-id"}}});
    while (was_forgotten && !world.state().erasures.front().forgotten_at) world.engine->flush();
    world.engine->abandon();
  }
  REQUIRE_THAT(text_in_files(shell / "log"), mentions("secret-id"));
  CHECK(shell("partylog erase log copy --player dan").status == 0);
  CHECK_THAT(text_in_files(shell / "copy"), !mentions("ecret"));

  const Ran again = shell("partylog erase log --in-place --player secret-id");
  CHECK(again.status == 2);
  CHECK_THAT(again.err, mentions("is now finished") && mentions("nothing to erase"));
  CHECK_THAT(text_in_files(shell / "log"), !mentions("ecret"));
  CHECK(shell("partylog verify log && partylog replay log --check").status == 0);
}

}  // namespace partylog::test
