#include "cli/copying.hpp"
#include "replay/wording.hpp"

namespace partylog::cli {
namespace {

Exit salvage_log(const Arguments& arguments) {
  const Copy copy =
      salvage(arguments.log(), arguments.text("DEST"), ProgressBar{"Salvaging"}.progress());
  json::object more;
  if (copy.damage)
    more["damage"] = {{"position", number(copy.damage->position())},
                      {"message", copy.damage->what()}};
  say_copy(arguments, "DEST", copy, more);
  if (!arguments.json())
    say(copy.damage ? printable(fmt::format("The rest was left behind: {}.", copy.damage->what()))
                    : "Nothing was damaged.");
  return Exit::fine;
}

}  // namespace

Subcommand salvage_command() {
  return {"salvage",
          "Copy all that is sound in a damaged log to a new one",
          {log_parameter, destination_parameter},
          "partylog salvage parties parties-salvaged",
          salvage_log};
}

}  // namespace partylog::cli
