#include <cstdlib>

#define CATCH_CONFIG_RUNNER
#include "tests/support/catch.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): Catch2 catches what a test throws.
int main(int count, char** words) {
  // The same cases on every run, unless the caller asks for others.
  ::setenv("RC_PARAMS", "seed=1 max_success=150", 0);
  return Catch::Session{}.run(count, words);
}
