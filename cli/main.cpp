#include "cli/subcommand.hpp"
#include "log/platform/platform.hpp"

int main(int count, char** words) {
  return static_cast<int>(partylog::cli::run(partylog::platform::start_program(count, words)));
}
