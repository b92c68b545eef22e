#include <csignal>
#include <thread>

#include <sys/wait.h>
#include <unistd.h>

#include <partylog/engine/manual_clock.hpp>
#include <partylog/replay/past.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/world.hpp"

namespace partylog::test {
namespace {

/// An engine that keeps what goes to `on_error`.
struct Misused {
  explicit Misused(Options options = {}) {
    options.on_error = [this](std::string_view message) { errors += std::string{message} + "\n"; };
    engine.emplace(Engine::open(log, std::move(options)));
  }

  void check_log_is_sound() {
    engine->close();
    CHECK(state_at(*log).state.digest() == engine->digest());
  }

  std::string errors;
  std::shared_ptr<Log> log = memory_log();
  std::optional<Engine> engine;
};

using Call = std::function<void(Engine&)>;

/// All that drives an engine, but for `submit` and `close`.
std::vector<Call> driving_calls() {
  return {[](Engine& engine) { engine.execute("eve", Connect{}); },
          [](Engine& engine) { engine.apply_line(R"({"do":"connect","actor":"eve"})"); },
          [](Engine& engine) { engine.decide({"eve", Connect{}}); },
          [](Engine& engine) { engine.erase_and_wait({"eve"}); },
          [](Engine& engine) { engine.settle(); },
          [](Engine& engine) { engine.record_takeover("node"); },
          [](Engine& engine) { engine.poll(); },
          [](Engine& engine) { engine.flush(); },
          [](Engine& engine) { engine.tick(); },
          [](Engine& engine) { engine.prune(Time::max()); }};
}

void submit_for_eve(Engine& engine) { std::ignore = engine.submit("eve", Connect{}); }

}  // namespace

TEST_CASE("after close every call but a query throws") {
  Misused host;
  host.engine->execute("ann", Connect{});
  host.engine->close();
  std::vector<Call> calls = driving_calls();
  calls.insert(calls.end(), {submit_for_eve, &Engine::stats, &Engine::next_deadline,
                             [](Engine& engine) { engine.subscribe([](const Commit&) {}); },
                             [](Engine& engine) { engine.on_push({}); }});
  for (const Call& call : calls) CHECK_THROWS_AS(call(*host.engine), UsageError);
  CHECK(host.engine->is_online("ann"));
  host.check_log_is_sound();
}

TEST_CASE("no callback or hook can drive the engine") {
  std::vector<Call> calls = driving_calls();
  calls.insert(calls.end(), {[](Engine& engine) { engine.close(); }, &Engine::abandon});
  for (const Call& call : calls) {
    std::function<void()> misuse;
    int attempts = 0;
    Misused host{{.hooks = {.veto = [&](const auto&...) { return misuse(), false; }}}};
    Engine& engine = *host.engine;
    misuse = [&] {
      ++attempts;
      CHECK_THROWS_AS(call(engine), UsageError);
    };
    engine.execute("ann", Connect{});
    engine.execute("bob", Connect{});
    engine.on_push([&](const Push&) { misuse(); });
    engine.subscribe([&](const Commit&) { misuse(); });
    REQUIRE(engine.submit("ann", Invite{"bob"}, [&](const Result&) { misuse(); }));
    engine.flush();
    // The hook, two pushes, the subscriber and the result.
    CHECK(attempts == 5);
    CHECK_FALSE(engine.is_online("eve"));
    host.check_log_is_sound();
  }
}

TEST_CASE("a hook cannot submit, even through a subscriber") {
  std::function<void()> misuse;
  Misused host{{.hooks = {.veto = [&](const auto&...) { return misuse(), false; }}}};
  Engine& engine = *host.engine;
  misuse = [&] {
    engine.unsubscribe(engine.subscribe({}, [&](const Commit&) { submit_for_eve(engine); }));
  };
  engine.execute("ann", Connect{});
  engine.execute("bob", Connect{});
  CHECK(engine.execute("ann", Invite{"bob"}));
  CHECK_THAT(host.errors, mentions("a hook cannot submit"));
  CHECK_FALSE(engine.is_online("eve"));
  host.check_log_is_sound();
}

TEST_CASE("a callback that throws is reported, and everyone goes on hearing of each commit once") {
  Misused host;
  Engine& engine = *host.engine;
  std::vector<std::int64_t> heard;
  engine.subscribe([&](const Commit& commit) {
    heard.push_back(-number(commit.position));
    throw std::runtime_error("no room");
  });
  engine.subscribe([&](const Commit& commit) { heard.push_back(number(commit.position)); });
  engine.on_push([](const Push&) { throw std::runtime_error("no client"); });
  REQUIRE(
      engine.submit("ann", Connect{}, [](const Result&) { throw std::runtime_error("no ear"); }));
  CHECK(engine.execute("bob", Connect{}));
  CHECK(heard == std::vector<std::int64_t>{-2, 2, -3, 3});
  CHECK_THAT(host.errors, mentions("a subscriber threw: no room") && mentions("no client") &&
                              mentions("no ear"));
  host.check_log_is_sound();
}

TEST_CASE("a clock, random source or wake that throws harms nothing") {
  bool is_broken = false;
  const auto fail = [](const auto&...) { throw std::runtime_error("broken"); };
  Misused host{{.rules = Rules::ranked(),
                .clock = [&] { return is_broken ? throw std::runtime_error("no time") : start; },
                .random = fail,
                .wake = fail}};
  Engine& engine = *host.engine;
  REQUIRE(engine.submit("ann", Create{}));
  while (engine.poll() > 0) std::this_thread::yield();
  CHECK(engine.execute("ann", CreateCode{}).code != engine.execute("ann", CreateCode{}).code);
  CHECK_THAT(host.errors, mentions("the random source threw: broken"));
  is_broken = true;
  CHECK_THROWS_WITH(engine.execute("ann", Leave{}), "no time");
  is_broken = false;
  CHECK(engine.execute("ann", Leave{}));
  host.check_log_is_sound();
}

TEST_CASE("destroying the engine from its callback aborts, and the log reopens whole") {
  const Scratch scratch;
  const pid_t child = ::fork();
  if (child == 0) {
    std::ignore = std::signal(SIGABRT, SIG_DFL);
    std::optional<Engine> engine = Engine::open(
        scratch / "log",
        {.on_error = [&](std::string_view text) { write_file(scratch / "told", text); }});
    engine->on_push([&](const Push&) { engine.reset(); });
    engine->execute("ann", Connect{});
    ::_exit(0);
  }
  int status = 0;
  ::waitpid(child, &status, 0);
  CHECK(WTERMSIG(status) == SIGABRT);
  CHECK_THAT(read_file(scratch / "told"), mentions("destroyed"));
  CHECK(Engine::open(scratch / "log", {.resume = false}).is_online("ann"));
}

TEST_CASE("a manual clock moves all its copies") {
  const ManualClock clock{start};
  Engine engine = Engine::open(memory_log(), {.clock = clock});
  clock.advance(90s);
  CHECK(engine.execute("ann", Connect{}).at == start + 90s);
}

TEST_CASE("a cursor is read back as it was written, or refused") {
  const Cursor cursor = Engine::open(memory_log()).cursor();
  const std::string text = to_string(cursor);
  CHECK(parse_cursor(text) == cursor);
  CHECK(parse_cursor("\xEF\xBB\xBF" + text + "\r\n") == cursor);
  const std::string id = text.substr(0, text.find(':'));
  for (const std::string& bad :
       {std::string{}, id, id + ":", id + ":-1", text + "x", "g" + text.substr(1), text.substr(1),
        id + ":99999999999999999999"})
    CHECK_THROWS_AS(parse_cursor(bad), InputError);
}

TEST_CASE("a cursor is refused by a restored log that has another commit in its place") {
  const World original;
  original.run("ann", Connect{});
  World restored{{}, log_of(original.commits)};
  const Cursor shared = parse_cursor(to_string(original.view().cursor()));
  original.run("bob", Connect{});
  const Cursor lost = parse_cursor(to_string(original.view().cursor()));
  restored.wait(1min);
  for (const char* player : {"cy", "di"}) restored.run(player, Connect{});

  int heard = 0;
  const auto count = [&](const Commit& /*commit*/) { ++heard; };
  CHECK_THROWS_WITH(restored.engine->subscribe(lost, count), mentions("restore"));
  restored.engine->subscribe(shared, count);
  CHECK(heard == 2);
}

}  // namespace partylog::test
