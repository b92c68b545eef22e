#include <boost/algorithm/string/replace.hpp>

#include "cli/output/output_file.hpp"
#include "cli/output/terminal.hpp"
#include "log/json/json.hpp"
#include "replay/cases/runner.hpp"
#include "replay/narration/wording.hpp"
#include "replay/report/markup.hpp"

namespace partylog::cli {
namespace {

struct Tested {
  std::string file;
  CaseResult result{};
  /// Why it could not be run, if it could not.
  std::string error{};

  bool has_passed() const { return result && error.empty(); }

  /// Safe on a terminal, and empty if it has passed.
  std::string complaint() const {
    if (!result.difference) return printable(error);
    return fmt::format("line {}: {}", result.difference->line, result.difference->text);
  }
};

void say_for_people(const std::vector<Tested>& all) {
  for (const Tested& tested : all) {
    say(tested.has_passed()
            ? fmt::format("{} {}: {}", toned(Tone::good, "ok  "), printable(tested.file),
                          counted(tested.result.steps, "step"))
            : fmt::format("{} {}: {}", toned(Tone::bad, "FAIL"), printable(tested.file),
                          tested.complaint()));
  }
  if (all.size() > 1)
    say(fmt::format("{} of {} cases passed.", std::ranges::count_if(all, &Tested::has_passed),
                    all.size()));
}

void say_json(const std::vector<Tested>& all) {
  for (const Tested& tested : all) {
    json::object line{
        {"file", tested.file}, {"ok", tested.has_passed()}, {"steps", tested.result.steps}};
    if (const auto& difference = tested.result.difference)
      line.insert({{"line", difference->line}, {"text", difference->text}});
    if (!tested.error.empty()) line["error"] = tested.error;
    say(json_line(line));
  }
}

void say_tap(const std::vector<Tested>& all) {
  using boost::algorithm::replace_all_copy;
  say(fmt::format("TAP version 13\n1..{}", all.size()));
  for (int place = 0; const Tested& tested : all) {
    // An unescaped # would begin a directive, such as SKIP.
    const std::string name =
        replace_all_copy(replace_all_copy(printable(tested.file), "\\", "\\\\"), "#", "\\#");
    say(fmt::format("{} {} - {}", tested.has_passed() ? "ok" : "not ok", ++place, name));
    if (!tested.has_passed()) say("# " + replace_all_copy(tested.complaint(), "\n", "\n# "));
  }
}

void say_junit(const std::vector<Tested>& all) {
  const auto has_error = [](const Tested& tested) { return !tested.error.empty(); };
  const auto differs = [](const Tested& tested) { return !tested.result; };
  say(R"(<?xml version="1.0" encoding="UTF-8"?>)");
  say(fmt::format(R"(<testsuite name="partylog" tests="{}" failures="{}" errors="{}">)", all.size(),
                  std::ranges::count_if(all, differs), std::ranges::count_if(all, has_error)));
  for (const Tested& tested : all) {
    say(fmt::format(R"(  <testcase classname="partylog" name="{}">)", escaped(tested.file)));
    if (!tested.has_passed()) {
      const std::string complaint = tested.complaint();
      say(fmt::format(
          R"(    <{0} message="{1}">{2}</{0}>)", has_error(tested) ? "error" : "failure",
          escaped(complaint.substr(0, complaint.find('\n'))), with_entities(complaint)));
    }
    say("  </testcase>");
  }
  say("</testsuite>");
}

Exit update(const Arguments& arguments) {
  const std::vector<std::string> files = arguments.texts("FILE");
  // All are run first, so that a bad one leaves every file as it is.
  std::vector<std::pair<bool, UpdatedCase>> updates;
  for (const std::string& file : files) {
    naming(file, [&] {
      const CaseText lines = read_case(file);
      if (!std::filesystem::is_regular_file(file))
        throw InputError("--update needs a file that it can replace");
      UpdatedCase updated = update_case(lines, arguments.changes());
      const bool has_changed = updated.lines != lines;
      updates.emplace_back(has_changed, std::move(updated));
    });
  }
  for (std::size_t index = 0; index < files.size(); ++index) {
    const auto& [has_changed, updated] = updates[index];
    if (has_changed) replace_output(files[index], joined(updated.lines));
    std::string text = has_changed ? fmt::format("Updated {}: {}.", files[index],
                                                 counted(updated.outcomes, "new outcome"))
                                   : fmt::format("{} is up to date.", files[index]);
    if (updated.removed > 0)
      text += fmt::format(" Removed {} that contradicted them.",
                          counted(updated.removed, "line of state", "lines of state"));
    say(arguments.json() ? json_line({{"file", files[index]},
                                      {"updated", has_changed},
                                      {"outcomes", updated.outcomes},
                                      {"removed", updated.removed}})
                         : printable(text));
  }
  return Exit::fine;
}

Exit test(const Arguments& arguments) {
  arguments.forbid_together("--tap", "--junit");
  for (const char* format : {"--tap", "--junit"}) {
    arguments.forbid_together(format, "--json");
    arguments.forbid_together(format, "--update");
  }
  if (arguments.has("--update")) return update(arguments);

  const RuleChanges changes = arguments.changes();
  std::vector<Tested> all;
  Exit worst = Exit::fine;
  for (const std::string& file : arguments.texts("FILE")) {
    Tested& tested = all.emplace_back(Tested{file});
    try {
      tested.result = run_case(file, changes);
    } catch (const InputError& error) {
      tested.error = error.what();
    }
    if (!tested.has_passed())
      worst = std::max(worst, tested.error.empty() ? Exit::finding : Exit::bad_input);
  }
  auto* print = arguments.json() ? say_json : say_for_people;
  if (arguments.has("--tap")) print = say_tap;
  if (arguments.has("--junit")) print = say_junit;
  print(all);
  return worst;
}

}  // namespace

Subcommand test_command() {
  return {"test",
          "Run cases, and show where an outcome is not the expected one",
          {{"FILE", "", "Each case, as 'partylog extract' writes them", Need::one_or_more},
           {"--set", "RULE=VALUE", "Run them under this rule", Need::repeatable},
           {"--update", "", "Write the new outcomes, and any new rules, into the files"},
           {"--tap", "", "Print the Test Anything Protocol"},
           {"--junit", "", "Print JUnit XML"}},
          "partylog test cases/*.jsonl --set offline_grace=5m",
          test};
}

}  // namespace partylog::cli
