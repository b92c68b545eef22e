#include "projections/snapshot/capture.hpp"

#include <partylog/replay/verify.hpp>

#include "projections/index/index.hpp"
#include "projections/snapshot/rebuild.hpp"
#include "projections/state/evolve.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/gated_log.hpp"
#include "tests/support/random_play.hpp"

namespace partylog::test {

TEST_CASE("property: a capture holds the state as it was, whatever is folded in meanwhile") {
  check_property([] {
    const Script script = draw_script();
    World world{script.rules};
    play_all(world, script);

    State state;
    std::optional<Capture> capture;
    Hash digest{};
    const auto check_capture = [&] {
      while (capture->step()) {
      }
      const Projection read = decode_snapshot(encode_snapshot(*capture, capture->header().head));
      expect(digest_of(*read.state) == digest, world, "it is the state at its start");
    };
    Dice dice{script.steps.size()};
    for (const Commit& commit : world.commits) {
      evolve(state, commit);
      if (capture && dice.chance(20)) capture->step();
      if (dice.chance(2)) encode_snapshot({{std::shared_ptr<void>{}, &state}});
      if (!dice.chance(10)) continue;
      if (capture) check_capture();
      capture.emplace(state);
      digest = digest_of(state);
    }
    if (capture) check_capture();
  });
}

TEST_CASE("a writer makes its snapshots and index without folding the log again", "[threads]") {
  constexpr int commits = 3000;
  const auto log = std::make_shared<GatedLog>();
  World world{{}, log, {.index = {50, 10}, .snapshot_commits = 500}};
  for (int sent = 0; sent < commits; ++sent) {
    world.run(std::to_string(sent % 20), Connect{});
    if (sent % 100 == 0) world.engine->settle();
  }
  world.engine->close();
  CHECK(log->take_frames_read() < commits / 50);
  CHECK(snapshots_of(*log).size() == commits / 500);
  CHECK(Index{*log}.covered().last == Position{commits});
  const Verification verification = verify(*log);
  CHECK((!verification.damage && verification.notes.empty()));
}

TEST_CASE("a snapshot that a prune has overtaken is not saved") {
  World world{{}, memory_log(), {.snapshot_commits = 100}};
  while (world.state().position < Position{102})
    world.run(std::to_string(world.commits.size() % 20), Connect{});
  world.wait(1s);
  world.run("ann", Connect{});
  world.engine->prune(world.now);
  world.engine->settle();
  CHECK(snapshots_of(*world.log).empty());
}

}  // namespace partylog::test
