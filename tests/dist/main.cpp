// For a system that has no rapidcheck. Each property runs on seeded cases, and none is shrunk.

#define CATCH_CONFIG_MAIN
#include "tests/support/catch.hpp"
#include "tests/support/random_play.hpp"

namespace partylog::test {

Script draw_script() {
  static Dice dice{1};
  Script script{mix_or_preset(dice), std::vector<std::uint64_t>(dice.bits() % 300)};
  std::ranges::generate(script.steps, [] { return dice.bits(); });
  return script;
}

void check_property(const std::function<void()>& property) {
  for (int run = 0; run < 50; ++run) REQUIRE_NOTHROW(property());
}

}  // namespace partylog::test
