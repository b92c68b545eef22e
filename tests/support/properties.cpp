#include <rapidcheck.h>

#include "tests/support/catch.hpp"
#include "tests/support/random_play.hpp"

namespace partylog::test {

Script draw_script() {
  const auto seed =
      rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>()));
  Dice dice{*seed};
  return {mix_or_preset(dice),
          *rc::gen::scale(4, rc::gen::container<std::vector<std::uint64_t>>(seed))};
}

void check_property(const std::function<void()>& property) {
  REQUIRE(rc::check([&] { property(); }));
}

}  // namespace partylog::test
