#include "cli/copying.hpp"

namespace partylog::cli {
namespace {

Exit retime_log(const Arguments& arguments) {
  const Copy copy =
      retime(arguments.log(), arguments.location("DEST"), ProgressBar{"Copying"}.progress());
  say_copy(arguments, "DEST", copy);
  return Exit::fine;
}

}  // namespace

Subcommand retime_command() {
  return {"retime",
          "Copy a log that a wrong clock has moved into the future, so that it ends now",
          {log_parameter, destination_parameter},
          "partylog retime parties parties-retimed",
          retime_log};
}

}  // namespace partylog::cli
