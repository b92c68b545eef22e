#include <partylog/engine/configuration.hpp>

#include "fuzz/targets.hpp"
#include "projections/snapshot/compression.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/random_play.hpp"

namespace partylog::test {

TEST_CASE("the fuzzers' corpus replays clean") {
  for (const fuzz::Target& target : fuzz::targets) {
    const auto inputs =
        files_in(std::filesystem::path{PARTYLOG_TESTS_DIR} / "../fuzz/corpus" / target.name);
    CHECK_FALSE(inputs.empty());
    for (const auto& [file, bytes] : inputs) {
      INFO(file);
      CHECK_NOTHROW(target.run(bytes));
    }
  }
}

// Run by name when the stored form changes.
TEST_CASE("write the stored seeds of the corpus", "[.]") {
  const auto corpus = std::filesystem::path{PARTYLOG_TESTS_DIR} / "../fuzz/corpus";
  for (const std::string name : {"coop", "ranked"}) {
    World world{preset(name)};
    RandomPlay play{world};
    for (Dice dice{name.size()}; world.commits.size() < 80;) play.play(dice.bits());
    Frame frame{{}, Generation{1}};
    std::string sized;
    for (const Commit& commit : world.commits) {
      frame.add(commit);
      const std::string_view stored = frame.stored(commit.position);
      sized += {static_cast<char>(stored.size() % 256), static_cast<char>(stored.size() / 256)};
      sized += stored;
    }
    frame.drop_through(frame.head().position - 2);
    write_file(corpus / "frame" / name, frame.bytes());
    write_file(corpus / "commits" / name, sized);
    write_file(
        corpus / "snapshot" / name,
        decompress(encode_snapshot({std::const_pointer_cast<State>(world.pipeline->state())})));
    CHECK_FALSE(sized.empty());
  }
}

}  // namespace partylog::test
