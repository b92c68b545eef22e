#include <cstdlib>
#include <regex>
#include <sstream>

#include <fmt/format.h>

#include "engine/validation.hpp"
#include "log/describe/describe.hpp"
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
    for (const bool has_input = line.find("<<'END'") != std::string::npos;
         has_input && line != "END" && std::getline(in, line);)
      command += line + "\n";
    const Ran ran = shell("set +o pipefail; " + command.substr(2));
    result += command + ran.out + ran.err;
  }
  return result;
}

}  // namespace

TEST_CASE("the output in the documentation is what the program prints") {
  for (const char* name :
       {"README.md", "docs/incidents.md", "docs/cases.md", "docs/lobby.md", "docs/queues.md"}) {
    const auto file = std::filesystem::path{PARTYLOG_TESTS_DIR} / ".." / name;
    const std::string page = with_real_output(read_file(file));
    if (std::getenv("PARTYLOG_REWRITE") != nullptr) write_file(file, page);
    CHECK(page == read_file(file));
  }
}

TEST_CASE("the rules name every command, event and reason") {
  const auto docs = std::filesystem::path{PARTYLOG_TESTS_DIR} / "../docs";
  const std::string page =
      read_file(docs / "rules.md") + read_file(docs / "lobby.md") + read_file(docs / "queues.md");
  std::vector<std::string_view> names = public_command_names();
  names.insert(names.end(), alternative_names<Change>.begin(), alternative_names<Change>.end());
  names.insert(names.end(), enum_names<Reason>.begin(), enum_names<Reason>.end());
  for (const std::string_view name : names) {
    INFO(name);
    CHECK(page.find(fmt::format("`{}`", name)) != std::string::npos);
  }
}

TEST_CASE("each file that the documentation links to is there") {
  const std::filesystem::path root = std::filesystem::path{PARTYLOG_TESTS_DIR} / "..";
  std::map<std::filesystem::path, std::string> pages = files_in(root / "docs");
  std::erase_if(pages, [](const auto& page) { return page.first.extension() != ".md"; });
  for (const char* name : {"README.md", "CHANGELOG.md"})
    pages[root / name] = read_file(root / name);
  const std::regex link{R"(\]\(([^:#) ]+)[#)])"};
  for (const auto& [file, text] : pages) {
    for (std::sregex_iterator found{text.begin(), text.end(), link};
         found != std::sregex_iterator{}; ++found) {
      INFO(file << ": " << found->str(1));
      CHECK(exists(file.parent_path() / found->str(1)));
    }
  }
}

}  // namespace partylog::test
