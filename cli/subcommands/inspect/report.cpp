#include "cli/output/output_file.hpp"
#include "cli/output/terminal.hpp"
#include "log/json/json.hpp"
#include "replay/report/timeline.hpp"

namespace partylog::cli {
namespace {

Exit write_report(const Arguments& arguments) {
  const std::string path = arguments.has("--output") ? output_path(arguments) : "";
  const auto [html, omitted, damage] =
      report_for(arguments.recipient(), arguments.log(), arguments.filter(), arguments.zone(),
                 ProgressBar{"Tracing"}.progress());
  const bool is_complete = omitted.empty() && !damage;
  if (arguments.has("--output")) {
    write_output(path, html);
    say(arguments.json() ? json_line({{"file", path}, {"complete", is_complete}})
                         : printable(trimmed(fmt::format("Wrote {}. {}", path, omitted))));
  } else {
    say(arguments.json() ? json_line({{"html", html}, {"complete", is_complete}})
                         : std::string{trimmed(html)});
    if (!omitted.empty()) remark(omitted);
  }
  return report_damage(damage);
}

}  // namespace

Subcommand report_command() {
  return {"report", "A timeline with a lane for each player, as one HTML file",
          filter_parameters({output_parameter, share_parameter}),
          "partylog report parties --player bob --around 21:40 -o bob.html", write_report};
}

}  // namespace partylog::cli
