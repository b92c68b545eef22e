#include "replay/cases/extract.hpp"

#include "cli/output/output_file.hpp"
#include "cli/output/terminal.hpp"
#include "log/json/json.hpp"
#include "replay/history/empty_history.hpp"
#include "replay/narration/wording.hpp"

namespace partylog::cli {
namespace {

Exit extract(const Arguments& arguments) {
  arguments.forbid_together("--player", "--party");
  if (!arguments.has("--player") && !arguments.has("--party"))
    throw InputError("give the --player or the --party that the case is about");
  const Filter filter = arguments.filter();
  const std::string path = arguments.has("--output") ? output_path(arguments) : "";
  const Naming naming = arguments.has("--real-names") ? Naming::real : Naming::aliases;
  const auto [lines, steps, subject] =
      extract_case(arguments.log(), filter, naming, ProgressBar{"Extracting"}.progress());
  if (lines.empty())
    throw InputError(explain_empty_history(arguments.log(), filter, arguments.zone()));
  remark_on_pruning(arguments, filter);
  if (!run_lines(lines, {}))
    remark(
        "This release decides otherwise than the log has it, so the case fails. 'partylog test' "
        "shows where.");

  if (!arguments.has("--output")) {
    for (const std::string& line : lines) say(line);
    return Exit::fine;
  }
  write_output(path, joined(lines));
  const bool is_renamed = filter.player && naming == Naming::aliases;
  say(arguments.json()
          ? json_line(
                {{"file", path}, {"lines", lines.size()}, {"steps", steps}, {"about", subject}})
          : printable(fmt::format(
                "Wrote {}: {} in {}.{}", path, counted(steps, "step"),
                counted(std::ssize(lines), "line"),
                is_renamed ? fmt::format(" In it, {} is {}.", *filter.player, subject) : "")));
  return Exit::fine;
}

}  // namespace

Subcommand extract_command() {
  return {"extract",
          "Cut an incident out of the log, as a case for 'partylog test'",
          {log_parameter,
           {"--player", "ID", "Whose incident"},
           {"--party", "N", "Or which party's"},
           since_parameter,
           until_parameter,
           around_parameter,
           output_parameter,
           {"--real-names", "", "Keep ids, names and the rest of the players' text"}},
          "partylog extract parties --player bob --around 21:40 -o bob.jsonl",
          extract};
}

}  // namespace partylog::cli
