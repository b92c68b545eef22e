#include "replay/history/teammates.hpp"

#include "cli/output/terminal.hpp"
#include "log/json/json.hpp"
#include "replay/history/empty_history.hpp"
#include "replay/history/names.hpp"

namespace partylog::cli {
namespace {

Exit list_teammates(const Arguments& arguments) {
  const Filter filter = arguments.filter();
  const PlayerId player = filter.player.value_or(PlayerId{});
  const TimeZone& zone = arguments.zone();
  const std::vector<Teammate> found =
      teammates(arguments.log(), player, filter.since, filter.until);
  if (found.empty()) {
    (arguments.json() ? remark : say)(
        explain_unknown_player(arguments.log(), player)
            .value_or(
                printable(fmt::format("{} shared a party with nobody{}.", player,
                                      filter.since || filter.until ? " in that window" : ""))));
    return Exit::fine;
  }
  remark_on_pruning(arguments, filter);
  Names names{arguments.log()};
  std::vector<std::vector<std::string>> rows{{"player", "name", "party", "from", "to", "for"}};
  for (const auto& [id, party, from, to, position] : found) {
    const std::string name = names.of(id, position);
    if (arguments.json()) {
      say(json_line({{"player", id.str()},
                     {"name", text_or_null(name)},
                     {"party", number(party)},
                     {"from", to_string(from)},
                     {"to", as_json(to)}}));
    } else {
      rows.push_back({printable(id), printable(name), fmt::to_string(party), zone.format(from),
                      to ? zone.format(*to) : "still together", to ? roughly(*to - from) : ""});
    }
  }
  if (!arguments.json()) say_table(rows);
  return Exit::fine;
}

}  // namespace

Subcommand teammates_command() {
  return {"teammates",
          "Who shared a party with a player, and when",
          {log_parameter,
           {"--player", "ID", "Whose", Need::required},
           around_parameter,
           since_parameter,
           until_parameter},
          "partylog teammates parties --player bob --since '2h ago'",
          list_teammates};
}

}  // namespace partylog::cli
