#include <fstream>

#include <partylog/log/limits.hpp>
#include <partylog/replay/copies.hpp>
#include <partylog/replay/verify.hpp>

#include "log/describe/values.hpp"
#include "log/json/json.hpp"
#include "log/store/opening.hpp"
#include "projections/receipts/receipts.hpp"
#include "projections/snapshot/rebuild.hpp"
#include "projections/state/describe.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/random_play.hpp"

namespace partylog::test {
namespace {

Request numbered(int id, const PlayerId& actor = "ann") {
  return {.actor = actor, .command = Connect{}, .request_id = std::to_string(id)};
}

void send_numbered(const World& world, int count) {
  for (int id = 0; id < count; ++id) {
    if (!world.engine->submit(numbered(id), {}, {})) FAIL("the backlog is full");
  }
  world.engine->flush();
}

int repeats_among(const World& world, int count) {
  int repeats = 0;
  for (int id = 0; id < count; ++id) repeats += world.run(numbered(id)).repeated ? 1 : 0;
  return repeats;
}

/// All that a retry has to get right.
json::value repeatable_part(const Result& result) {
  return json::array{as_json(result.position), as_json(result.at),    as_json(result.party),
                     as_json(result.invite),   as_json(result.entry), as_json(result.code_id),
                     as_json(result.ticket)};
}

struct Sent {
  Request request;
  json::value first;
  Time until;
};

void check_retry(const World& world, const Sent& sent) {
  const Request& request = sent.request;
  world.engine->tick();
  const bool is_known = world.engine->first_result(request.actor, request.request_id).has_value();
  expect(is_known == (world.now < sent.until), world, "an id lasts exactly its window");
  if (!is_known) return;
  const Result again = world.run(request);
  // A limit may have been lowered since, and validation comes first.
  if (again.refusal == Refusal{Reason::invalid}) return;
  expect(again.repeated && repeatable_part(again) == sent.first, world, "it gets the first result");
}

}  // namespace

TEST_CASE("property: every request is repeated for its whole window, and no longer") {
  check_play([](World& world, RandomPlay& play, const Seeds& steps) {
    std::vector<Sent> sent;
    for (const std::uint64_t seed : steps) {
      Step step = play.make(seed);
      step.request.request_id = std::to_string(sent.size());
      step.request.client = false;
      if (const Result result = play.run(step); result && result.position) {
        if (const Deadline until = world.commits.back().retry_until)
          sent.push_back({step.request, repeatable_part(result), *until});
      }
      if (seed % 23 == 0) world.engine->prune(world.now - Duration{seed % 40'000});
      if (seed % 7 != 0) continue;
      if (seed % 2 == 0) world.reopen();
      for (const Sent& earlier : sent) check_retry(world, earlier);
    }
  });
}

TEST_CASE("two request ids whose short hashes agree each get their own result") {
  std::map<std::uint32_t, int> ids;
  const auto bits_of = [](int id) { return Receipts::Key{numbered(id)}.high_bits(); };
  int second = 0;
  while (ids.emplace(bits_of(second), second).second) ++second;

  const World world;
  const Request connect = numbered(ids.at(bits_of(second)));
  Request create = numbered(second);
  create.command = Create{};
  const Result connected = world.run(connect);
  const Result created = world.run(create);
  REQUIRE(created.party);
  CHECK(repeatable_part(world.run(connect)) == repeatable_part(connected));
  CHECK(repeatable_part(world.run(create)) == repeatable_part(created));
}

TEST_CASE("a burst is repeated in every kind of copy, also of a log that was pruned after it") {
  constexpr int burst = 40;
  World world{{}, memory_log(), eager_maintenance};
  send_numbered(world, burst);
  world.wait(1s);
  world.run("bob", Connect{});
  const bool is_pruned = GENERATE(false, true);
  if (is_pruned) REQUIRE(world.engine->prune(world.now).first > Position{burst});
  const std::string digest = world.view().digest();
  world.engine->close();
  CHECK(verify(*world.log).state.digest() == digest);

  const Scratch scratch;
  backup(*world.log, scratch / "backup");
  CHECK(std::holds_alternative<Copy>(salvage(*world.log, scratch / "latest", Keep::latest)));
  erase(*world.log, scratch / "erased", {"bob"});
  {
    std::ofstream file{scratch / "lines"};
    export_log(*world.log, file);
  }
  import_log(scratch / "lines", scratch / "imported");
  for (const std::string name : {"backup", "latest", "erased", "imported"}) {
    INFO(name);
    const World copy{{}, open_log(scratch / name, Access::write)};
    CHECK(repeats_among(copy, burst) == burst);
    CHECK(copy.run({.actor = "ann", .command = Leave{}, .request_id = "0"}).reason() ==
          Reason::request_id_reused);
  }
}

TEST_CASE("past the limit a new request id is refused, and no old one is forgotten") {
  constexpr int most = limits::requests_per_player;
  Time now = start;
  Engine engine = Engine::open(memory_log(), {.clock = [&] { return now; }});
  for (int id = 0; id < most; ++id) {
    if (!engine.submit(numbered(id))) FAIL("the backlog is full");
    now = start + 1s;
  }
  CHECK(engine.execute(numbered(most)).reason() == Reason::too_many_request_ids);
  CHECK(engine.execute(numbered(0)).repeated);
  CHECK(engine.execute(numbered(most, "bob")));
  CHECK(engine.execute("ann", Connect{}));

  now = start + engine.rules().request_window;
  CHECK(engine.execute(numbered(most)));
  CHECK(engine.execute(numbered(most + 1)).reason() == Reason::too_many_request_ids);
  CHECK(engine.execute(numbered(1)).repeated);
}

TEST_CASE("expired request ids are freed, also behind some with a longer window") {
  World world{{.request_window = 24h * 100}};
  const std::shared_ptr<Receipts> receipts = world.reopen_sharing_receipts();
  world.run(numbered(-1));
  world.run({.command = SetRules{{{"request_window", "1m"}}}});
  send_numbered(world, 3000);
  world.wait(1min);
  for (int left = 1000; left > 0; --left) world.run("bob", Connect{});
  CHECK(receipts->size() == 1);
  CHECK(world.run(numbered(-1)).repeated);
  CHECK(repeats_among(world, 3000) == 0);
}

TEST_CASE("neither a request id nor a delivery holds on to a party's data") {
  Engine engine = Engine::open(memory_log(), {.rules = Rules{.require_connection = false}});
  engine.on_push([](const Push& /*push*/) {});
  const auto set = [&](const std::string& value) {
    REQUIRE(
        engine.execute({.actor = "ann", .command = SetData{{{"k", value}}}, .request_id = value}));
  };
  engine.execute("ann", Create{});
  REQUIRE(engine.submit({.actor = "ann", .command = SetData{{{"k", "old"}}}, .request_id = "old"}));
  const std::weak_ptr<const TextMap> old = engine.party_of("ann")->data;
  set("new");
  CHECK(old.expired());
}

TEST_CASE("a retry gets its party however often that has changed, closed or been pruned") {
  // More than a trail has steps.
  constexpr int count = 2500;
  World world{Rules::lobby()};
  world.gather({"ann", "bob", "cat"});
  std::vector<Sent> sent;
  for (int id = 0; id < count; ++id) {
    const std::string text = std::to_string(id);
    Request request{.actor = "ann", .request_id = text};
    const TextMap patch{{std::to_string(id % 5), id % 11 == 0 ? "" : text}};
    // The second half changes nothing in the party.
    request.command = id % 2 == 0 ? Command{SetData{patch}} : Command{SetMemberData{patch}};
    if (id > count / 2) request.command = Connect{};
    const Result result = world.run(request);
    REQUIRE(result);
    sent.push_back({request, repeatable_part(result), world.commits.back().retry_until.value()});
    if (id == 700) REQUIRE(world.run("bob", Leave{}));
  }
  for (const Sent& earlier : sent) check_retry(world, earlier);
  REQUIRE(world.run("ann", Disband{}));
  for (const Sent& earlier : sent) check_retry(world, earlier);
  world.wait(1s);
  world.run("ann", Connect{});
  REQUIRE(world.engine->prune(world.now).dropped > count);
  world.reopen();
  for (const Sent& earlier : sent) check_retry(world, earlier);
}

TEST_CASE("a writer that opens beside snapshots knows the ids from before and after them") {
  constexpr int count = 5000;
  World world{{}, memory_log(), {.snapshot_commits = 700}};
  for (int id = 0; id < count; ++id) {
    world.now += Duration{id % 7 == 0 ? 90 : 0};
    world.engine->decide(numbered(id), {}, world.now);
  }
  world.reopen();
  REQUIRE(snapshots_of(*world.log).size() > 5);
  CHECK(repeats_among(world, count) == count);
  // The first 700 were sent within nine seconds.
  world.now = start + world.view().rules().request_window + 9s;
  world.run("bob", Connect{});
  world.reopen();
  CHECK_FALSE(world.engine->first_result("ann", "699"));
  CHECK(world.engine->first_result("ann", "700"));
}

TEST_CASE("a request that differs in any field is no retry, unless only in how it came") {
  const World world{Rules::ranked()};
  world.run("ann", Create{});
  const Request first{"bob", Join{world.run("ann", CreateCode{}).code, "here"}, {}, {}, "r"};
  REQUIRE(world.run(first));
  const auto is_retry = [&](auto change) {
    Request again = first;
    change(again);
    return world.run(again).repeated;
  };
  CHECK(is_retry([](Request& again) { again.client = true; }));
  CHECK(is_retry([](Request& again) { std::get<Join>(again.command).source = "there"; }));
  CHECK_FALSE(is_retry([](Request& again) { std::get<Join>(again.command).code = "OTHER"; }));
  CHECK_FALSE(is_retry([](Request& again) { again.party = PartyId{1}; }));
  CHECK_FALSE(is_retry([](Request& again) { again.expected_version = Version{1}; }));
  CHECK_FALSE(is_retry([](Request& again) { again.origin = "trace"; }));
  CHECK_FALSE(is_retry([](Request& again) { again.command = Leave{}; }));
}

TEST_CASE("a burst in format 1 keeps its digest, and is repeated in full") {
  World world{format_1_rules()};
  send_numbered(world, 20);
  for (Commit& commit : world.commits) commit.format = 1;
  const World upgraded{{}, log_of(world.commits)};
  // As the first release computes it, over the last 16 receipts.
  CHECK(upgraded.view().digest() ==
        "ee6cbe9442600b2d747c782483dc76c9e4997832010782d2b49059a6d939f121");
  CHECK(repeats_among(upgraded, 20) == 20);
}

TEST_CASE("a prune of a log in format 1 keeps its digest, and the request ids of its window") {
  World world{format_1_rules()};
  send_numbered(world, 20);
  const bool is_within_window = GENERATE(false, true);
  world.wait(is_within_window ? 1min : 10min);
  world.run("cy", Connect{});
  for (Commit& commit : world.commits) commit.format = 1;
  World upgraded{{}, log_of(world.commits)};
  const std::string digest = upgraded.view().digest();
  upgraded.engine->prune(world.now);
  upgraded.reopen();
  CHECK(upgraded.view().digest() == digest);
  CHECK(repeats_among(upgraded, 20) == (is_within_window ? 20 : 0));
}

}  // namespace partylog::test
