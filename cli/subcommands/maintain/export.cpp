#include <iostream>

#include "cli/copying.hpp"

namespace partylog::cli {
namespace {

Exit export_lines(const Arguments& arguments) {
  if (const std::optional<PlayerId> player = arguments.player()) {
    export_player(arguments.log(), *player, std::cout);
  } else {
    export_log(arguments.log(), std::cout);
  }
  return Exit::fine;
}

}  // namespace

Subcommand export_command() {
  return {"export",
          "Print a whole log as JSON Lines, handoff tokens included",
          {log_parameter,
           {"--player", "ID", "Instead print only this player's own data, fit to send to them"}},
          "partylog export parties | gzip > parties.jsonl.gz",
          export_lines};
}

}  // namespace partylog::cli
