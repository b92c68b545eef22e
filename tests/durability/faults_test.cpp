#include <partylog/replay/verify.hpp>

#include "log/rocks/rocks_log.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/effort.hpp"
#include "tests/support/faulty_disk.hpp"
#include "tests/support/files.hpp"
#include "tests/support/world.hpp"

namespace partylog::test {
namespace {

/// Writers come and go on a disk that fails once. Each command has a request id of its own.
class Ordeal {
 public:
  explicit Ordeal(std::uint64_t seed) : dice_(seed) {
    constexpr int operations_of_two_writers = 110;
    disk_.plan(static_cast<Fault>(seed % 4), dice_.below(operations_of_two_writers));
  }

  void run() {
    while (!disk_.has_struck()) write_for_a_while();
    disk_.restart(dice_);
    recover();
  }

 private:
  Engine open() {
    return Engine::open(open_rocks_log(scratch_ / "log", Access::write_or_create, disk_.env()),
                        {.rules = Rules::coop(),
                         .clock = [] { return start; },
                         .on_error = [](std::string_view /*message*/) {}});
  }

  void write_for_a_while() {
    std::optional<Engine> engine;
    try {
      engine = open();
      for (int left = dice_.below(20); left > 0; --left) {
        const std::string player = std::to_string(dice_.below(4));
        unanswered_ = {.actor = player,
                       .command = Connect{.name = std::string(200, 'x')},
                       .request_id = std::to_string(acknowledged_.size())};
        acknowledged_.push_back(engine->execute(*unanswered_).position.value());
        unanswered_.reset();
      }
      if (dice_.chance(15)) engine->prune(start + 1ms);
      engine->close();
    } catch (const StoreError&) {
      REQUIRE(disk_.has_struck());
      if (unanswered_) REQUIRE_THROWS_AS(engine->execute("late", Connect{}), StoreError);
    }
  }

  void recover() {
    Engine engine = open();
    if (unanswered_) acknowledged_.push_back(engine.execute(*unanswered_).position.value());
    const auto log = read_log(scratch_ / "log");
    const Verification verification = verify(*log);
    REQUIRE(std::string{verification.damage ? verification.damage->what() : ""}.empty());
    REQUIRE(verification.state.digest() == engine.digest());

    const Position first = extent_of(*log).first;
    std::vector<std::pair<std::string, Position>> expected;
    for (std::size_t id = 0; id < acknowledged_.size(); ++id) {
      if (acknowledged_[id] >= first) expected.emplace_back(std::to_string(id), acknowledged_[id]);
    }
    std::vector<std::pair<std::string, Position>> found;
    for (const Commit& commit : read_all(*log)) {
      if (!commit.request.actor.empty())
        found.emplace_back(commit.request.request_id, commit.position);
    }
    REQUIRE(found == expected);
  }

  Dice dice_;
  Scratch scratch_;
  FaultyDisk disk_;
  /// By request id.
  std::vector<Position> acknowledged_;
  std::optional<Request> unanswered_;
};

}  // namespace

TEST_CASE("a disk fault loses no acknowledged command, and a retry applies the last one once") {
  const int first = setting("PARTYLOG_SEED", 0);
  for (int seed = first; seed < first + setting("PARTYLOG_FAULTS", 100); ++seed) {
    INFO("PARTYLOG_SEED=" << seed);
    Ordeal{static_cast<std::uint64_t>(seed)}.run();
  }
}

}  // namespace partylog::test
