#include <fstream>

#include <partylog/replay/report.hpp>

#include "cli/terminal.hpp"
#include "log/json/json.hpp"
#include "log/store/opening.hpp"
#include "replay/narration/wording.hpp"

namespace partylog::cli {
namespace {

Exit write_report(const Arguments& arguments) {
  const std::string path = arguments.text("--output");
  if (belongs_to_a_log(path))
    throw InputError(fmt::format("--output: {} is part of a log; name a file outside it", path));
  const auto [html, omitted, damage] = report(arguments.log(), arguments.filter(), arguments.zone(),
                                              ProgressBar{"Tracing"}.progress());
  if (std::ofstream file{path, std::ios::binary}; !(file << html << std::flush)) {
    throw StoreError(
        fmt::format("cannot write {}: {}", path, std::generic_category().message(errno)));
  }
  say(arguments.json() ? json_line({{"file", path}, {"complete", omitted.empty() && !damage}})
                       : printable(trimmed(fmt::format("Wrote {}. {}", path, omitted))));
  return report_damage(damage);
}

}  // namespace

Subcommand report_command() {
  return {"report",
          "A timeline with a lane for each player, as one HTML file",
          {log_parameter,
           {"-o,--output", "FILE", "Where to write it", Need::required},
           player_parameter,
           party_parameter,
           since_parameter,
           until_parameter,
           around_parameter,
           refused_parameter},
          "partylog report parties --player bob --around 21:40 -o bob.html",
          write_report};
}

}  // namespace partylog::cli
