#include "tests/support/shell.hpp"

#include <cstdlib>
#include <sstream>

#include <fmt/format.h>
#include <sys/wait.h>

namespace partylog::test {

std::vector<json::value> Ran::lines() const {
  std::vector<json::value> values;
  std::istringstream in{out};
  for (std::string line; std::getline(in, line);) values.push_back(json::parse(line));
  return values;
}

Ran Shell::operator()(const std::string& script, std::string_view input) const {
  write_file(*this / ".script", script);
  write_file(*this / ".in", input);
  const std::string command = fmt::format(
      R"(cd '{}' && TZ=UTC TMPDIR=$PWD PATH=${{PARTYLOG_PROGRAM_DIR-'{}'}}:$PATH bash -eo pipefail .script <.in >.out 2>.err)",
      path().string(), PARTYLOG_PROGRAM_DIR);
  // NOLINTNEXTLINE(bugprone-command-processor,cert-env33-c): running a shell is the point.
  const int status = std::system(command.c_str());
  return {WEXITSTATUS(status), read_file(*this / ".out"), read_file(*this / ".err")};
}

}  // namespace partylog::test
