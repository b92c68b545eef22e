#include "cli/terminal.hpp"
#include "replay/history/directory.hpp"
#include "replay/narration/wording.hpp"

namespace partylog::cli {
namespace {

Exit list_players(const Arguments& arguments) {
  const std::vector<KnownPlayer> players = find_players(arguments.log(), arguments.text("TEXT"));
  if (players.empty()) {
    (arguments.json() ? remark : say)(
        fmt::format("No player has the id or the name {}.", quoted_input(arguments.text("TEXT"))));
    return Exit::fine;
  }
  if (arguments.json()) {
    for (const KnownPlayer& player : players) say(json_line(player_json(player)));
    return Exit::fine;
  }
  std::vector<std::vector<std::string>> rows{{"player", "name", "first seen", "last seen"}};
  const auto add = [&](std::string_view id, std::string_view name, const Sightings& seen) {
    const auto when = [&](std::optional<Time> time) {
      return time ? arguments.zone().format(*time) : "before pruning";
    };
    rows.push_back({printable(id), printable(name), when(seen.first), when(seen.last)});
  };
  for (const KnownPlayer& player : players) {
    add(player.id, {}, player.seen);
    for (const auto& [name, seen] : player.names) add({}, name, seen);
  }
  say_table(rows);
  return Exit::fine;
}

}  // namespace

Subcommand players_command() {
  return {"players",
          "Find players by their id, or by any name that they have used",
          {log_parameter, {"TEXT", "", "The whole id or name, in any case", Need::required}},
          "partylog players parties Bobby",
          list_players};
}

}  // namespace partylog::cli
