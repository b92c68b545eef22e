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
  Committer committer{*log, {}, log->claim({}), {[](const Head&) {}, announce_late, [] {}}};
  committer.add(first);
  written.wait();
  committer.flush();
  CHECK(announced.load() == first.position);
}

}  // namespace partylog::test
