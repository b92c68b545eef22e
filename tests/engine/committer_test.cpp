#include "engine/pipeline/committer.hpp"

#include <atomic>
#include <latch>
#include <thread>

#include "tests/support/catch.hpp"
#include "tests/support/world.hpp"

namespace partylog::test {

TEST_CASE("a flush waits until a write of the other thread has been announced", "[threads]") {
  const Commit first = World{}.commits.at(0);
  const auto log = memory_log();
  std::latch written{1};
  std::atomic<Position> announced{};
  const auto announce_late = [&](Position durable) {
    written.count_down();
    std::this_thread::sleep_for(100ms);
    announced = durable;
  };
  Committer committer{*log, {}, log->claim({}), {announce_late, [] {}}};
  committer.add(first);
  written.wait();
  committer.flush();
  CHECK(announced.load() == first.position);
}

TEST_CASE("a commit is written unasked, also if a flush took the one that woke the thread",
          "[threads]") {
  World world;
  world.run("ann", Connect{});
  for (int round = 0; round < 20; ++round) {
    const auto log = memory_log();
    Committer committer{*log, {}, log->claim({}), {[](Position) {}, [] {}}};
    std::this_thread::sleep_for(1ms);
    committer.add(world.commits.at(0));
    committer.flush();
    std::this_thread::sleep_for(1ms);
    committer.add(world.commits.at(1));
    // The limit only ends a hang.
    for (auto left = 30s + 0ms; committer.durable() < Position{2} && left > 0ms; left -= 1ms)
      std::this_thread::sleep_for(1ms);
    REQUIRE(committer.durable() == Position{2});
  }
}

TEST_CASE("a committer stops, at whatever point its thread is", "[threads]") {
  const auto log = memory_log();
  std::int64_t writes = 0;
  for (int round = 0; round < 3000; ++round) {
    const Committer committer{*log, {}, {}, {[](Position) {}, [] {}}};
    for (int turn = 0; turn < round % 3; ++turn) std::this_thread::yield();
    writes += committer.writes();
  }
  CHECK(writes == 0);
}

}  // namespace partylog::test
