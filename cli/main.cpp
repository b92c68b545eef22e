#include <span>

#include "cli/subcommand.hpp"

int main(int count, char** words) {
  const std::span given = std::span{words, static_cast<std::size_t>(count)}.subspan(1);
  return static_cast<int>(partylog::cli::run({given.begin(), given.end()}));
}
