// What a server of one's own needs of the engine.

#include <thread>

#include "tests/support/catch.hpp"
#include "tests/support/gated_log.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/world.hpp"

namespace partylog::test {
namespace {

template <class... Arguments>
constexpr bool can_execute =
    requires(Engine& engine, Arguments... arguments) { engine.execute(arguments...); };
template <class... Arguments>
constexpr bool can_submit =
    requires(Engine& engine, Arguments... arguments) { engine.submit(arguments...); };

static_assert(!can_execute<Kick> && !can_execute<Leave> && !can_execute<Command>);
static_assert(!can_submit<Kick> && !can_submit<Kick, Engine::Done> && !can_submit<Command>);
static_assert(!can_execute<Forget> && !can_submit<Timeout>);
static_assert(can_execute<const char*, Kick> && can_execute<Request> && can_execute<SetRules>);
static_assert(can_submit<const char*, Kick> && can_submit<Request> &&
              can_submit<ForceDisband, Engine::Done>);

template <class Given>
constexpr bool shows_seed = requires(Given facts) { facts.seed; };
static_assert(!shows_seed<Facts> && shows_seed<decltype(Commit::facts)>);

using Places = std::vector<std::size_t>;

}  // namespace

TEST_CASE("what is decided at once is told of only when it is durable", "[threads]") {
  const auto log = std::make_shared<GatedLog>();
  World world{Rules::casual(), log};
  world.run("ann", Connect{});
  Engine& engine = *world.engine;
  std::vector<std::string> told;
  engine.watch([&](const Commit& commit) {
    CHECK(engine.cursor().position == commit.position);
    engine.when_durable([&] { told.emplace_back("watcher"); });
  });
  engine.on_push([&](const Push& push) { told.push_back("push to " + push.to.str()); });

  log->shut();
  const Result result = engine.decide({"bob", Connect{}});
  engine.when_durable([&] { told.emplace_back("reply"); });
  CHECK(result.position == engine.cursor().position);
  CHECK(result.events.size() == 1);
  engine.poll();
  CHECK(told.empty());
  log->open();
  engine.flush();
  REQUIRE(told.size() > 2);
  CHECK(told.front() == "watcher");
  CHECK(told.at(1) == "push to bob");
  CHECK(told.back() == "reply");
}

TEST_CASE("what never becomes durable is never told of") {
  const auto log = std::make_shared<GatedLog>();
  World world{{}, log};
  log->fail();
  const auto calls = std::make_shared<int>();
  world.engine->decide({"ann", Connect{}});
  world.engine->when_durable([calls] { ++*calls; });
  CHECK_THROWS_AS(world.engine->flush(), StoreError);
  world.engine->abandon();
  CHECK(*calls == 0);
  CHECK(calls.use_count() == 1);
}

TEST_CASE("a member is timed from their last heartbeat once nobody vouches for them") {
  World world{Rules::ranked()};
  Engine& engine = *world.engine;
  const Duration timeout = engine.rules().heartbeat_timeout;
  const bool vouches_first = GENERATE(false, true);
  if (vouches_first) engine.vouch_for("ann");
  CHECK_FALSE(engine.heartbeat_due("ann"));
  world.gather({"ann"});
  if (!vouches_first) engine.vouch_for("ann");
  engine.vouch_for("ann");
  world.wait(3 * timeout);
  const Time last = world.now - 2s;
  engine.stop_vouching("ann", last);
  CHECK(engine.heartbeat_due("ann") == world.now + timeout);
  engine.stop_vouching("ann", start);
  CHECK(engine.heartbeat_due("ann") == last + timeout);
  world.wait(timeout - 2s - 1ms);
  CHECK(engine.party_of("ann") != nullptr);
  world.wait(1ms);
  CHECK(engine.party_of("ann") == nullptr);
}

TEST_CASE("decide takes only what execute would") {
  World world;
  const Position end = world.state().position;
  CHECK(world.engine->decide({.command = Kick{"bob"}}).reason() == Reason::invalid);
  CHECK(world.engine->decide({.command = Evict{"bob"}}).reason() == Reason::invalid);
  CHECK_THROWS_AS(world.engine->decide({"ann", Connect{}}, {}, Time::max()), UsageError);
  CHECK(world.state().position == end);
}

TEST_CASE("a watcher cannot submit, and hears no more once it is ended") {
  World world;
  Engine& engine = *world.engine;
  int calls = 0;
  const Subscription watching = engine.watch([&](const Commit& /*commit*/) {
    ++calls;
    CHECK_THROWS_AS(engine.submit("eve", Connect{}), UsageError);
  });
  world.run("ann", Connect{});
  engine.unsubscribe(watching);
  world.run("bob", Connect{});
  CHECK(calls == 1);
  CHECK(world.commits.size() == 3);
}

TEST_CASE("a watcher is heard out when the engine closes, but not when it is destroyed") {
  const bool closes = GENERATE(true, false);
  World world;
  // Past a cap, refusals are only counted, and closing writes that count.
  for (int left = 1000; left > 0; --left) world.run("ann", Leave{});
  Engine& engine = *world.engine;
  int told = 0;
  engine.watch([&](const Commit& /*commit*/) { engine.when_durable([&] { ++told; }); });
  closes ? engine.close() : world.engine.reset();
  CHECK(told == (closes ? 1 : 0));
}

TEST_CASE("a job and a prune run in the background, in turn", "[threads]") {
  World world;
  world.run("ann", Connect{});
  world.wait(1s);
  world.run("bob", Connect{});
  std::optional<Pruning> pruned;
  std::exception_ptr failure;
  world.engine->prune(world.now, [&](const Pruning& pruning, const std::exception_ptr& thrown) {
    CHECK_FALSE(thrown);
    pruned = pruning;
  });
  world.engine->run_job(
      [](Log& log) { throw InputError(log.base() ? "after the prune" : "before it"); },
      [&](const std::exception_ptr& thrown) { failure = thrown; });
  for (; !failure; std::this_thread::yield()) world.engine->poll();
  CHECK(pruned.value().dropped == 2);
  CHECK_THROWS_WITH(std::rethrow_exception(failure), "after the prune");
}

TEST_CASE("an erasure's unknown ids outlast a prune, or a restart") {
  const std::string between = GENERATE("a prune before it is finished", "a prune", "a restart");
  INFO(between);
  World world;
  world.run("ann", Connect{});
  const Position request = world.run({.command = Erase{{"nobody", "ann"}}}).position.value();
  CHECK_FALSE(world.engine->erasure_outcome(request));
  if (between != "a prune before it is finished") world.engine->settle();
  world.wait(1s);
  world.run("bob", Connect{});
  if (between == "a restart") world.reopen();
  if (between != "a restart") REQUIRE(world.engine->prune(world.now).first > request);
  world.engine->settle();

  const ErasureOutcome outcome = world.engine->erasure_outcome(request).value();
  CHECK(outcome.unknown == Places{0});
  CHECK(outcome.erased == 1);
  CHECK_FALSE(world.engine->erasure_outcome(request - 1));
}

TEST_CASE("an erase line of apply says which ids were unknown") {
  const Shell shell;
  const std::string lines = R"({"do":"connect","actor":"ann"}
{"do":"erase","players":["ann","anne"]})";
  const Ran ran = shell("partylog init log >/dev/null && partylog apply log --json", lines);
  CHECK(ran.status == 0);
  CHECK(json_line(ran.lines().at(1).at("unknown")) == R"(["anne"])");
  CHECK_THAT(shell("partylog apply log", lines).err, mentions("never names a player 'anne'"));
}

}  // namespace partylog::test
