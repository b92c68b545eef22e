#include <atomic>
#include <future>
#include <semaphore>
#include <thread>

#include <partylog/engine/configuration.hpp>

#include "log/store/commit_reader.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/gated_log.hpp"
#include "tests/support/world.hpp"

namespace partylog::test {
namespace {

Options at_start() {
  return {.clock = [] { return start; }};
}

Engine with_two_online(Options options) {
  Engine engine = Engine::open(memory_log(), std::move(options));
  engine.execute("ann", Connect{});
  engine.execute("bob", Connect{});
  return engine;
}

}  // namespace

TEST_CASE("a party survives a restart, and its members have time to reconnect", "[threads]") {
  const Scratch scratch;
  Time now = start;
  {
    Engine engine = Engine::open(scratch / "parties", {.clock = [&] { return now; }});
    engine.execute("ann", Connect{});
    engine.execute("bob", Connect{});
    engine.execute("ann", Invite{.target = "bob"});
    CHECK(engine.execute("bob", Accept{.from = "ann"}).party->leader == "ann");
    CHECK_THROWS_WITH(Engine::open(scratch / "parties"), mentions("another writer"));
  }
  now += 1h;
  Engine engine = Engine::open(scratch / "parties", {.clock = [&] { return now; }});
  CHECK(engine.rules() == Rules::lobby());
  CHECK(engine.same_party("ann", "bob"));
  CHECK(engine.next_deadline() == now + 2min);
  engine.execute("ann", Connect{});
  now += 2min;
  CHECK(engine.tick());
  CHECK(engine.members("ann") == std::vector<PlayerId>{"ann"});
}

TEST_CASE("the default clock never starts before the log's time") {
  const auto log = memory_log();
  const Time ahead = std::chrono::floor<Duration>(std::chrono::system_clock::now()) + 12h;
  Engine::open(log, {.clock = [&] { return ahead; }});
  const Time at = Engine::open(log).execute("ann", Connect{}).at;
  CHECK(at >= ahead);
  CHECK(at < ahead + 1h);
}

TEST_CASE("nothing is delivered before it is durable, and submit does not wait", "[threads]") {
  const auto log = std::make_shared<GatedLog>();
  Engine engine = Engine::open(log, at_start());
  std::vector<std::string> heard;
  engine.subscribe([&](const Commit& /*commit*/) { heard.emplace_back("commit"); });
  engine.on_push([&](const Push& /*push*/) { heard.emplace_back("push"); });
  const auto note = [&](const Result& result) { heard.emplace_back(result ? "ok" : "refused"); };

  log->shut();
  REQUIRE(engine.submit("ann", Connect{}, note));
  REQUIRE(engine.submit("", Leave{}, note));
  CHECK(engine.is_online("ann"));
  CHECK(engine.poll() == 2);
  CHECK(heard.empty());
  log->open();
  engine.flush();
  CHECK(heard == std::vector<std::string>{"commit", "push", "ok", "refused"});
}

TEST_CASE("commands that wait for one write share the next", "[threads]") {
  const auto log = std::make_shared<GatedLog>();
  Engine engine = Engine::open(log, at_start());
  const std::int64_t before = engine.stats().writes;
  log->shut();
  for (int player = 0; player < 1000; ++player)
    REQUIRE(engine.submit(std::to_string(player), Connect{}));
  log->open();
  engine.flush();
  CHECK(engine.stats().writes - before <= 2);
  CHECK(engine.stats().durable == Position{1001});
  CHECK(engine.stats().accepted == 1000);
}

TEST_CASE("a host that polls only when woken hears of everything", "[threads]") {
  std::counting_semaphore<> woken{0};
  Options options = at_start();
  options.wake = [&] { woken.release(); };
  Engine engine = Engine::open(memory_log(), options);
  int left = 300;
  Engine::Done again = [&](const Result& /*result*/) {
    // Among them are results that wait for no write.
    if (--left > 0)
      REQUIRE(engine.submit("ann", left % 3 == 0 ? Command{Connect{}} : Tick{}, again));
  };
  REQUIRE(engine.submit("ann", Connect{}, again));
  while (left > 0 && woken.try_acquire_for(10s)) engine.poll();
  CHECK(left == 0);
}

TEST_CASE("a full backlog says so, and still takes disconnects", "[threads]") {
  Options options = at_start();
  options.rules = Rules::casual();
  options.max_backlog = 2;
  Engine engine = Engine::open(memory_log(), options);
  CHECK(engine.submit("ann", Connect{}));
  CHECK(engine.submit("bob", Connect{}));
  CHECK_FALSE(engine.submit("cy", Connect{}));
  CHECK(engine.submit("bob", Disconnect{}));
  engine.flush();
  CHECK(engine.stats().players == 1);
  CHECK(engine.submit("cy", Connect{}));
}

TEST_CASE("a batch is taken in order until the backlog is full, and the rest is left whole",
          "[threads]") {
  Options options = at_start();
  options.max_backlog = 70;
  Engine engine = Engine::open(memory_log(), options);
  std::vector<Request> requests(100);
  for (std::size_t index = 0; index < requests.size(); ++index)
    requests[index] = {std::to_string(index), Connect{}};
  requests[40].command = Invite{"nobody"};
  std::vector<bool> accepted;
  const auto note = [&](const Result& result) { accepted.push_back(!result.refusal); };

  REQUIRE(engine.submit_batch(requests, note) == 70);
  engine.flush();
  REQUIRE(engine.submit_batch(std::span{requests}.subspan(70), note) == 30);
  engine.flush();
  std::vector<bool> expected(100, true);
  expected[40] = false;
  CHECK(accepted == expected);
  CHECK(engine.is_online("70"));
}

TEST_CASE("a result's party stays as it was, also after the engine is gone") {
  Result kept;
  {
    Engine engine = Engine::open(memory_log(), at_start());
    for (const char* player : {"ann", "bob", "cy"}) engine.execute(player, Connect{});
    engine.execute("ann", Invite{"bob"});
    kept = engine.execute("bob", Accept{.from = "ann"});
    engine.execute("ann", Invite{"cy"});
    REQUIRE(engine.execute("cy", Accept{.from = "ann"}).party->members.size() == 3);
  }
  CHECK(kept.party->members.size() == 2);
}

TEST_CASE("a tick keeps to its budget, and commands wait behind the timers that are left") {
  World world{Rules::coop()};
  for (int player = 0; player < 5000; ++player)
    REQUIRE(world.engine->submit({std::to_string(player), Connect{}}, {}, {}));
  world.run({.command = Resume{}});
  world.now += 2min;
  CHECK_FALSE(world.engine->tick(0us));
  CHECK(world.state().players.size() == 4999);

  REQUIRE(world.engine->submit({"late", Connect{}}, {}, {}));
  CHECK(world.engine->next_deadline() == world.now);
  while (world.engine->poll() > 0) std::this_thread::yield();
  CHECK(world.commits.back().request.actor == "late");
  CHECK(world.engine->stats().timers_fired == 5000);
}

TEST_CASE("a poll keeps to its budget, and the next goes on where it stopped", "[threads]") {
  Engine engine = Engine::open(memory_log(), at_start());
  std::vector<std::string> heard;
  for (const std::string player : {"ann", "bob", "cy"})
    REQUIRE(
        engine.submit(player, Connect{}, [&, player](const Result&) { heard.push_back(player); }));
  while (engine.stats().durable < engine.cursor().position) std::this_thread::yield();
  CHECK(engine.poll_for(0us) == 2);
  CHECK(heard == std::vector<std::string>{"ann"});
  CHECK(engine.poll_for(1h) == 0);
  CHECK(heard == std::vector<std::string>{"ann", "bob", "cy"});
}

TEST_CASE("a callback can submit more than the queue has room for") {
  Engine engine = Engine::open(memory_log(), at_start());
  std::vector<std::string> heard;
  engine.on_push([&](const Push& push) {
    for (int player = 0; push.to.str() == "ann" && player < 100; ++player)
      REQUIRE(engine.submit(std::to_string(player), Connect{}));
    heard.push_back(push.to.str());
  });
  CHECK(engine.execute("ann", Connect{"phone"}).events.at(0).as<Connected>()->session == "phone");
  engine.flush();
  REQUIRE(heard.size() == 101);
  CHECK((heard.front() == "ann" && heard.back() == "99"));
}

TEST_CASE("commands that wait behind timers work the queue off as they arrive") {
  World world{Rules::coop()};
  for (int player = 0; player < 5000; ++player)
    REQUIRE(world.engine->submit({std::to_string(player), Connect{}}, {}, {}));
  world.run({.command = Resume{}});
  world.now += 2min;
  for (int player = 5000; player < 10'000; ++player)
    REQUIRE(world.engine->submit({std::to_string(player), Connect{}}, {}, {}));
  CHECK(world.engine->stats().timers_fired == 5000);
}

TEST_CASE("after a failed write nothing more is accepted or delivered", "[threads]") {
  const auto log = std::make_shared<GatedLog>();
  Engine engine = Engine::open(log, at_start());
  bool heard = false;
  log->fail();
  REQUIRE(engine.submit("ann", Connect{}, [&](const Result& /*result*/) { heard = true; }));
  CHECK_THROWS_WITH(engine.flush(), mentions("may or may not be stored"));
  CHECK_THROWS_AS(engine.execute("bob", Connect{}), StoreError);
  CHECK_THROWS_AS(engine.submit("bob", Connect{}), StoreError);
  CHECK_THROWS_AS(engine.poll(), StoreError);
  CHECK_THROWS_AS(engine.close(), StoreError);
  CHECK_FALSE(heard);
}

TEST_CASE("a writer that has been replaced can store nothing", "[threads]") {
  const auto log = memory_log();
  Engine old = Engine::open(log, at_start());
  const Engine fresh = Engine::open(log, at_start());
  CHECK_THROWS_WITH(old.execute("ann", Connect{}), mentions("another writer"));
  CHECK(read_all(*log).back().generation == Generation{2});
  CHECK(read_all(*log).back().release == release());
}

TEST_CASE("hooks are asked only when they matter, and their answers are logged") {
  std::vector<std::string> asked;
  Options options = at_start();
  options.hooks.veto = [&](const PlayerId& from, const PlayerId& to) {
    return asked.push_back(from.str() + ">" + to.str()), true;
  };
  options.hooks.friends = [&](const PlayerId& /*from*/, const PlayerId& /*to*/) {
    return asked.emplace_back("friends"), true;
  };
  Engine engine = with_two_online(options);
  RecordedFacts logged;
  engine.subscribe([&](const Commit& commit) { logged = commit.facts; });

  CHECK(engine.execute("ann", Invite{"ann"}).reason() == Reason::self);
  CHECK(engine.execute("ann", Invite{"bob"}).reason() == Reason::vetoed);
  CHECK(logged.veto == true);
  CHECK(engine.execute({"ann", Invite{"bob"}}, {.veto = false, .friends = false}));
  CHECK_FALSE(logged.friends.has_value());
  CHECK(asked == std::vector<std::string>{"ann>bob"});
}

TEST_CASE("rules that differ from a log's own are refused, and leave its writer in place") {
  const auto log = memory_log();
  Engine writer = Engine::open(log, {.rules = Rules::coop()});
  Rules other = Rules::coop();
  other.max_size = 6;
  other.invite_ttl = never;
  CHECK_THROWS_WITH(Engine::open(log, {.rules = other}),
                    mentions("max_size is 4, not 6; invite_ttl is 1m, not never"));
  CHECK_THROWS_AS(Engine::open(log, {.rules = Rules::lobby()}), InputError);
  REQUIRE(writer.execute(SetRules{{{"max_size", 6}, {"invite_ttl", never}}}));
  writer.close();
  CHECK(Engine::open(log, {.rules = other}).rules() == other);
  CHECK(Engine::open(log).rules() == other);
}

TEST_CASE("a block holds when its hook throws, except under casual, and the log says so") {
  const std::string name = GENERATE("lobby", "casual", "strict", "coop", "ranked");
  const Reason reason = GENERATE(Reason::vetoed, Reason::attitude);
  CAPTURE(name, reason);
  Options options = at_start();
  options.rules = with_changes(preset(name), {{"min_attitude", "neutral"}});
  options.on_error = [](std::string_view /*message*/) {};
  if (reason == Reason::vetoed)
    options.hooks.veto = [](auto&&...) -> bool { throw std::runtime_error("down"); };
  else
    options.hooks.attitude = [](auto&&...) -> Attitude { throw std::runtime_error("down"); };
  Engine engine = with_two_online(options);
  engine.execute("ann", Create{});
  RecordedFacts logged;
  engine.subscribe([&](const Commit& commit) { logged = commit.facts; });
  const Result result = engine.execute({"ann", Invite{"bob"}}, {.friends = true});
  CHECK(result.refusal == (name == "casual" ? std::nullopt : std::optional{Refusal{reason}}));
  CHECK(logged.unanswered == true);
}

TEST_CASE("a suggestion asks the leader's attitude while the leader is online") {
  PlayerId redecider;
  Options options = at_start();
  options.rules = Rules::coop();
  options.hooks.attitude = [&](const PlayerId& from, const PlayerId& /*to*/) {
    return redecider = from, Attitude::neutral;
  };
  Engine engine = with_two_online(options);
  for (const char* player : {"cy", "di"}) engine.execute(player, Connect{});
  engine.execute("ann", Invite{"bob"});
  engine.execute("bob", Accept{.from = "ann"});
  engine.execute("bob", Suggest{"cy"});
  CHECK(redecider == "ann");
  engine.execute("ann", Disconnect{});
  engine.execute("bob", Suggest{"di"});
  CHECK(redecider == "bob");
}

TEST_CASE("a hook that throws is reported, and an admission hook then refuses even under casual") {
  std::vector<std::string> errors;
  Options options = at_start();
  options.rules = Rules::casual();
  options.on_error = [&](std::string_view message) { errors.emplace_back(message); };
  options.hooks.veto = [](const PlayerId& /*from*/, const PlayerId& /*to*/) -> bool {
    throw std::runtime_error("down");
  };
  options.hooks.forbidden = [](const Request& /*request*/) -> bool {
    throw std::runtime_error("down");
  };
  Engine engine = with_two_online(options);
  CHECK(engine.execute("ann", Invite{"bob"}));
  CHECK(engine.execute({.actor = "ann", .command = Invite{"bob"}, .client = true}).reason() ==
        Reason::forbidden);
  CHECK(errors ==
        std::vector<std::string>{"the veto hook threw: down", "the forbidden hook threw: down"});
}

TEST_CASE("a refusal records whether the game answered") {
  const auto [reason, answers] = GENERATE(table<Reason, Facts>({
      {Reason::forbidden, {}},
      {Reason::not_friends, {.forbidden = false}},
      {Reason::attitude, {.friends = true, .forbidden = false}},
  }));
  Options options = at_start();
  options.rules = Rules{.friends_only = true, .min_attitude = Attitude::friendly};
  options.on_error = [](std::string_view /*message*/) {};
  options.hooks.forbidden = [](const Request& /*request*/) -> bool {
    throw std::runtime_error("down");
  };
  Engine engine = with_two_online(options);
  std::vector<bool> unanswered;
  engine.subscribe(
      [&](const Commit& commit) { unanswered.push_back(commit.facts.unanswered.has_value()); });
  const Request invite{.actor = "ann", .command = Invite{"bob"}, .client = true};
  const Facts refusing{.friends = reason != Reason::not_friends,
                       .attitude = Attitude::neutral,
                       .forbidden = reason == Reason::forbidden};
  CHECK(engine.execute(invite, answers).reason() == reason);
  CHECK(engine.execute(invite, refusing).reason() == reason);
  CHECK(unanswered == std::vector{true, false});
}

TEST_CASE("a callback may submit, and its misuse harms nothing") {
  std::vector<std::string> errors;
  Options options = at_start();
  options.on_error = [&](std::string_view message) { errors.emplace_back(message); };
  Engine engine = Engine::open(memory_log(), options);
  engine.subscribe([&](const Commit& commit) {
    if (commit.request.actor != "ann") return;
    REQUIRE(engine.submit("bob", Connect{}));
    engine.execute("cy", Connect{});
  });
  CHECK(engine.execute("ann", Connect{}));
  engine.close();
  CHECK(engine.is_online("bob"));
  CHECK_FALSE(engine.is_online("cy"));
  REQUIRE(errors.size() == 1);
  CHECK_THAT(errors.front(), mentions("execute cannot be called from a hook or callback"));
  CHECK_THROWS_AS(engine.execute("di", Connect{}), UsageError);
  CHECK_NOTHROW(engine.close());
}

TEST_CASE("a subscriber resumes from its cursor without gap or repeat", "[threads]") {
  Engine engine = with_two_online(at_start());
  REQUIRE(engine.submit("cy", Connect{}));
  const std::int64_t seen = GENERATE(0, 1, 2, 3, 4);
  std::vector<std::int64_t> heard;
  const Subscription subscription =
      engine.subscribe({engine.cursor().log, Position{seen}},
                       [&](const Commit& commit) { heard.push_back(number(commit.position)); });
  engine.execute("di", Connect{});
  engine.unsubscribe(subscription);
  engine.execute("eve", Connect{});

  const std::vector<std::int64_t> all{1, 2, 3, 4, 5};
  CHECK(heard == std::vector(all.begin() + seen, all.end()));
  CHECK_THROWS_WITH(engine.subscribe({LogId{1}, Position{1}}, {}), mentions("another log"));
  CHECK_THROWS_WITH(engine.subscribe({engine.cursor().log, Position{99}}, {}),
                    mentions("the log ends at 6"));
}

TEST_CASE("close delivers before it takes the snapshots that are due") {
  const auto log = memory_log();
  Engine engine = Engine::open(log, {}, {.snapshot_commits = 1, .in_background = false});
  int results = 0;
  for (int left = 20; left > 0; --left) {
    REQUIRE(engine.submit(
        {"ann", Connect{}},
        [&](const Result& /*result*/) { results += log->derived().names().empty() ? 1 : 0; }, {}));
  }
  engine.close();
  CHECK(results == 20);
  CHECK_FALSE(log->derived().names().empty());
}

TEST_CASE("what was submitted is stored when the engine is destroyed", "[threads]") {
  const auto log = memory_log();
  CHECK(Engine::open(log, at_start()).submit("ann", Connect{}));
  CHECK(read_all(*log).back().request.actor == "ann");
}

TEST_CASE("a join code and its source never reach the log in clear") {
  const World world{Rules::ranked()};
  world.run("ann", Create{});
  const std::string code = world.run("ann", CreateCode{}).code;
  CHECK(code.size() == 16);
  CHECK(code.find_first_not_of("0123456789ABCDEFGHJKMNPQRSTVWXYZ") == std::string::npos);

  std::string sloppy =
      " " + code.substr(0, 4) + "-" + code.substr(4, 4) + " " + code.substr(8) + "\n";
  std::ranges::transform(sloppy, sloppy.begin(),
                         [](char pending) { return static_cast<char>(std::tolower(pending)); });
  std::ranges::replace(sloppy, '0', 'O');
  std::ranges::replace(sloppy, '1', 'l');
  CHECK(world.run("bob", Join{sloppy, "203.0.113.9"}));
  for (const std::string& line : exactly(world.commits))
    CHECK_THAT(line, !mentions(code) && !mentions("203.0.113.9"));
}

TEST_CASE("one session too many closes the oldest") {
  const World world;
  for (int session = 0; session <= 64; ++session)
    world.run("ann", Connect{std::to_string(session)});
  CHECK(world.state().player("ann").sessions.size() == 64);
  CHECK(world.state().player("ann").sessions.front() == "1");
}

TEST_CASE("refusals that were only counted are recorded on close") {
  World world;
  for (int round = 0; round < 25; ++round)
    CHECK(world.run("ann", Leave{}).position.has_value() == (round < 20));
  world.reopen();
  CHECK(world.commits.back().events.at(0).as<RefusalsCounted>()->counts.at(0).count == 5);
}

TEST_CASE("a party that the host keeps stays as it was, also on another thread", "[threads]") {
  Engine engine = Engine::open(memory_log(), {.rules = Rules{.require_connection = false}});
  std::vector<std::future<bool>> checks;
  int sent = 0;
  const auto keep_some = [&](const Result& result) {
    if (++sent % 10 != 0) return;
    checks.push_back(std::async(std::launch::async,
                                [party = result.party, own = std::to_string(sent)]() mutable {
                                  std::this_thread::yield();
                                  return std::exchange(party, nullptr)->leader == PlayerId{own};
                                }));
  };
  for (int player = 1; player <= 1000; ++player) {
    REQUIRE(engine.submit(std::to_string(player), Create{}, keep_some));
    if (player % 7 == 0) engine.flush();
  }
  engine.flush();
  CHECK(std::ranges::count_if(checks, [](auto& check) { return check.get(); }) == 100);
}

}  // namespace partylog::test
