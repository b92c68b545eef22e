#include "cli/output/output_file.hpp"
#include "cli/subcommands/inspect/answer.hpp"
#include "log/json/json.hpp"

namespace partylog::cli {
namespace {

Exit write_report(const Arguments& arguments) {
  const bool as_text = arguments.has("--text");
  if (as_text && !arguments.has("--share")) throw InputError("--text is for --share");
  const std::string path = arguments.has("--output") ? output_path(arguments) : "";
  const auto [page, damage] = sound_part([&] { return ask_report(arguments); });
  const std::string& content = as_text ? page.text : page.html;
  if (arguments.has("--output")) {
    write_output(path, content);
    say(arguments.json() ? json_line({{"file", path}, {"complete", page.is_complete}})
                         : printable(trimmed(fmt::format("Wrote {}. {}", path, page.omitted))));
  } else {
    say(arguments.json() ? to_json(page) : std::string{trimmed(content)});
    if (!page.omitted.empty()) remark(page.omitted);
  }
  return report_damage(damage);
}

}  // namespace

Subcommand report_command() {
  return {"report", "A timeline as one HTML file, or with --share a letter to the player",
          question_parameters("report",
                              {{"--text", "", "With --share, write plain text in place of HTML"},
                               output_parameter}),
          "partylog report parties --player bob --around 21:40 -o bob.html", write_report};
}

}  // namespace partylog::cli
