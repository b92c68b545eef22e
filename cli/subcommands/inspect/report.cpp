#include "cli/output_file.hpp"
#include "cli/terminal.hpp"
#include "log/json/json.hpp"
#include "replay/report/timeline.hpp"

namespace partylog::cli {
namespace {

Exit write_report(const Arguments& arguments) {
  const std::string path = output_path(arguments);
  const auto [html, omitted, damage] =
      report_for(arguments.recipient(), arguments.log(), arguments.filter(), arguments.zone(),
                 ProgressBar{"Tracing"}.progress());
  write_output(path, html);
  say(arguments.json() ? json_line({{"file", path}, {"complete", omitted.empty() && !damage}})
                       : printable(trimmed(fmt::format("Wrote {}. {}", path, omitted))));
  return report_damage(damage);
}

}  // namespace

Subcommand report_command() {
  return {"report", "A timeline with a lane for each player, as one HTML file",
          filter_parameters(
              {{"-o,--output", "FILE", "Where to write it", Need::required}, share_parameter}),
          "partylog report parties --player bob --around 21:40 -o bob.html", write_report};
}

}  // namespace partylog::cli
