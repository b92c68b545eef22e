#include <cstdlib>
#include <sstream>

#include "tests/support/catch.hpp"
#include "tests/support/shell.hpp"

namespace partylog::test {
namespace {

/// `page` with the output under each `$ ` line of its console blocks replaced by what that prints.
std::string with_real_output(const std::string& page) {
  const Shell shell;
  std::istringstream in{page};
  std::string result;
  bool in_console = false;
  for (std::string line; std::getline(in, line);) {
    if (line.starts_with("```")) in_console = line == "```console";
    if (!in_console || line.starts_with("```")) result += line + "\n";
    if (!in_console || !line.starts_with("$ ")) continue;
    std::string command = line + "\n";
    for (const bool has_input = line.ends_with("<<'END'");
         has_input && line != "END" && std::getline(in, line);)
      command += line + "\n";
    const Ran ran = shell("set +o pipefail; " + command.substr(2));
    result += command + ran.out + ran.err;
  }
  return result;
}

}  // namespace

TEST_CASE("the output in the documentation is what the program prints") {
  for (const char* name : {"README.md", "docs/incidents.md"}) {
    const auto file = std::filesystem::path{PARTYLOG_TESTS_DIR} / ".." / name;
    const std::string page = with_real_output(read_file(file));
    if (std::getenv("PARTYLOG_REWRITE") != nullptr) write_file(file, page);
    CHECK(page == read_file(file));
  }
}

}  // namespace partylog::test
