#include "cli/copying.hpp"
#include "replay/narration/wording.hpp"

namespace partylog::cli {
namespace {

Exit erase_player(const Arguments& arguments) {
  const auto [copy, pseudonym] =
      erase(arguments.log(), arguments.location("DEST"), arguments.player().value_or(""),
            ProgressBar{"Erasing"}.progress());
  say_copy(arguments, "DEST", copy, {{"pseudonym", pseudonym.str()}});
  if (!arguments.json()) {
    say(printable(fmt::format("The player is {} there, but {} and its backups still name them.",
                              pseudonym, to_string(arguments.location()))));
  }
  return Exit::fine;
}

}  // namespace

Subcommand erase_command() {
  return {"erase",
          "Copy a log with one player's id, name and properties replaced",
          {log_parameter, destination_parameter, {"--player", "ID", "Whose", Need::required}},
          "partylog erase parties parties-erased --player bob",
          erase_player};
}

}  // namespace partylog::cli
