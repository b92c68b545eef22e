#include <set>

#include <fmt/ranges.h>

#include <partylog/engine/configuration.hpp>

#include "fuzz/targets.hpp"
#include "projections/index/occurrences.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/frames.hpp"
#include "tests/support/random_play.hpp"

namespace partylog::test {
namespace {

std::filesystem::path corpus() {
  return std::filesystem::path{PARTYLOG_TESTS_DIR} / "../fuzz/corpus";
}

/// The events, by cause, that the `commands` target has not come to yet.
class Unreached {
 public:
  Unreached() {
    for (const Topic topic : Topic::of_events()) names.emplace(topic.name(), topic.cause());
  }

  /// Whether `input` came to any.
  bool strike_off(std::string_view input) {
    const std::size_t before = names.size();
    for (const Commit& commit : read_all(*fuzz::play_commands(input).log)) {
      for (const Event& event : commit.events) names.erase({name_of(event), cause_of(event)});
    }
    return names.size() < before;
  }

  /// What a failure shows.
  std::string text() const { return fmt::format("{}", fmt::join(names, " ")); }

  std::set<std::pair<std::string_view, std::string_view>> names;
};

}  // namespace

TEST_CASE("the fuzzers' corpus replays clean") {
  for (const fuzz::Target& target : fuzz::targets) {
    const auto inputs = files_in(corpus() / target.name);
    CHECK_FALSE(inputs.empty());
    for (const auto& [file, bytes] : inputs) {
      INFO(file);
      CHECK_NOTHROW(target.run(bytes));
    }
  }
}

TEST_CASE("the commands fuzzer starts from inputs that reach every event") {
  Unreached unreached;
  for (const auto& [file, bytes] : files_in(corpus() / "commands")) unreached.strike_off(bytes);
  INFO(unreached.text());
  CHECK(unreached.names.empty());
}

// Run by name when a command or an event is added.
TEST_CASE("write the commands of the corpus", "[.]") {
  const auto old = files_in(corpus() / "commands");
  remove_all(corpus() / "commands");
  create_directory(corpus() / "commands");
  Unreached unreached;
  std::vector<std::string> kept;
  const auto keep_if_new = [&](const std::string& input) {
    if (!unreached.strike_off(input)) return;
    write_file(corpus() / "commands" / fmt::format("random-{}", kept.size()), input);
    kept.push_back(input);
  };
  for (const auto& [file, input] : old) keep_if_new(input);
  Dice dice{kept.size()};
  for (int tries = 0; tries < 100'000 && !unreached.names.empty(); ++tries) {
    // Half of them go on from a state that was hard to reach.
    std::string input = !kept.empty() && dice.chance(50) ? dice.among(kept) : "";
    input.resize(static_cast<std::size_t>(dice.below(input.size() + 1)));
    // An odd length ends with an import.
    while (std::ssize(input) < 1000 + (tries % 2)) input += static_cast<char>(dice.bits());
    keep_if_new(input);
  }
  INFO(unreached.text());
  CHECK(unreached.names.empty());
}

// Run by name when the stored form changes.
TEST_CASE("write the stored seeds of the corpus", "[.]") {
  for (const std::string name : {"coop", "ranked"}) {
    World world{preset(name)};
    RandomPlay play{world};
    for (Dice dice{name.size()}; world.commits.size() < 80;) play.play(dice.bits());
    Packer packer;
    for (const Commit& commit : world.commits) packer.add(commit);
    std::string block;
    packer.finish(block);
    Frame frame = frame_after({}, Generation{1}, world.commits);
    frame.drop_through(frame.head().position - 2);
    write_file(corpus() / "frame" / name, frame.bytes());
    write_file(corpus() / "commits" / name, block);
    // In one page, so that the fuzzer's changes to the records get past the checksums.
    std::string snapshot = encode(header_of(world.state(), {.position = world.state().position}));
    for_each_record(world.state(), [&](const Record& record) { packer.add(record); });
    packer.finish(snapshot);
    write_file(corpus() / "snapshot" / name, snapshot);
    CHECK_FALSE(block.empty());
  }
}

}  // namespace partylog::test
