#include "cli/terminal.hpp"
#include "cli/writing.hpp"
#include "engine/validation.hpp"
#include "log/json/json.hpp"
#include "replay/narration/wording.hpp"

namespace partylog::cli {
namespace {

Exit prune(const Arguments& arguments) {
  const Time before = arguments.time("--before").value_or(Time{});
  check_not_far_ahead(before);
  const Extent extent = extent_of(arguments.log());
  const bool has_several_days = arguments.zone().format(extent.first_at, "%F") !=
                                arguments.zone().format(extent.last_at, "%F");
  if (has_several_days && is_time_of_day(arguments.text("--before"))) {
    throw InputError(fmt::format(
        "--before: the log has several days, and pruning is for good; add the date, as in '{}'",
        arguments.zone().format(before)));
  }
  // Pruning comes first, since it may be what makes room for snapshots.
  const std::unique_ptr<Pipeline> pipeline = open_writer(arguments, {}, {.in_background = false});
  const Position first = pipeline->prune(before);
  pipeline->close();
  const std::int64_t dropped = number(first) - number(extent.first);
  say(arguments.json() ? json_line({{"dropped", dropped}, {"first", number(first)}})
                       : fmt::format("Dropped {}; the log begins at position {}.",
                                     counted(dropped, "commit"), first));
  return Exit::fine;
}

}  // namespace

Subcommand prune_command() {
  return {"prune",
          "Drop old commits for good, keeping the state that they led to",
          {log_parameter, {"--before", "TIME", "Such as '30d ago' or 2026-03-01", Need::required}},
          "partylog prune parties --before '30d ago'",
          prune};
}

}  // namespace partylog::cli
