#include "cli/terminal.hpp"
#include "cli/writing.hpp"
#include "engine/validation.hpp"
#include "log/json.hpp"
#include "replay/wording.hpp"

namespace partylog::cli {
namespace {

Exit prune(const Arguments& arguments) {
  const Time before = arguments.time("--before").value_or(Time{});
  check_not_far_ahead(before);
  const Position was_first = extent_of(arguments.log()).first;
  const std::unique_ptr<Pipeline> pipeline = open_writer(arguments);
  const Position first = pipeline->prune(before);
  pipeline->close();
  const std::int64_t dropped = number(first) - number(was_first);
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
