#include <iostream>

#include "cli/copying.hpp"

namespace partylog::cli {
namespace {

Exit export_lines(const Arguments& arguments) {
  export_log(arguments.log(), std::cout);
  return Exit::fine;
}

}  // namespace

Subcommand export_command() {
  return {"export",
          "Print a whole log as JSON Lines, handoff tokens included",
          {log_parameter},
          "partylog export parties | gzip > parties.jsonl.gz",
          export_lines};
}

}  // namespace partylog::cli
