#include <cstdlib>
#include <set>

#include "log/describe/describe.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/scenario.hpp"

namespace partylog::test {
namespace {

std::filesystem::path scenario_directory() {
  return std::filesystem::path{PARTYLOG_TESTS_DIR} / "scenarios";
}

}  // namespace

TEST_CASE("scenarios play out as written") {
  for (const auto& [file, script] : files_in(scenario_directory())) {
    const std::string transcript = perform(script).transcript;
    CHECK(transcript.find("THE LOG") == std::string::npos);
    if (std::getenv("PARTYLOG_REWRITE") != nullptr) {
      write_file(file, transcript);
      continue;
    }
    const auto [written, played] = std::ranges::mismatch(script, transcript);
    const std::size_t line =
        script.rfind('\n', static_cast<std::size_t>(written - script.begin()) - 1) + 1;
    INFO(file.string() << ":" << std::count(script.begin(), written, '\n') + 1);
    CHECK(transcript.substr(line, 400) == script.substr(line, 400));
  }
}

TEST_CASE("scenarios cover every command, event, cause and reason") {
  std::set<std::string> seen{"tick", "invalid"};  // Neither is ever logged.
  for (const auto& [file, script] : files_in(scenario_directory())) {
    for (const Commit& commit : perform(script).commits) {
      seen.emplace(name_of(commit.request.command));
      if (commit.refusal) seen.emplace(name_of(commit.refusal->reason));
      for (const Event& event : commit.events)
        seen.insert(std::string{name_of(event)} + ":" + std::string{cause_of(event)});
    }
  }

  std::vector<std::string> all{enum_names<Reason>.begin(), enum_names<Reason>.end()};
  boost::mp11::mp_for_each<Command>(
      [&](auto command) { all.emplace_back(name_of(Command{command})); });
  boost::mp11::mp_for_each<Change>([&](auto change) {
    const std::string type = std::string{name_of(Event{change})} + ":";
    if constexpr (requires { change.cause; }) {
      for (const std::string_view cause : enum_names<decltype(change.cause)>)
        all.push_back(type + std::string{cause});
    } else {
      all.push_back(type);
    }
  });
  std::erase_if(all, [&](const std::string& name) { return seen.contains(name); });
  CAPTURE(all);
  CHECK(all.empty());
}

}  // namespace partylog::test
