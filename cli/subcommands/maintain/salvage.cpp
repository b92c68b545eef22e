#include "cli/copying.hpp"
#include "replay/narration/wording.hpp"

namespace partylog::cli {
namespace {

std::string what_was_left(const Arguments& arguments, const Copy& copy, Keep keep) {
  if (!copy.damage)
    return keep == Keep::latest ? "History before its snapshot was left behind."
                                : "Nothing was damaged.";
  const Extent original = extent_of(arguments.log());
  const Position kept = copy.damage->position() - 1;
  std::string text = fmt::format("The rest was left behind: {}.", copy.damage->what());
  if (original.last <= kept) return text;
  return fmt::format("{} That is at least {}, up to {}.{}", text,
                     counted(number(original.last) - number(kept), "commit"),
                     arguments.zone().format(original.last_at),
                     keep == Keep::latest ? "" : " --latest may keep the present state instead.");
}

Exit salvage_log(const Arguments& arguments) {
  const Keep keep = arguments.has("--latest") ? Keep::latest : Keep::beginning;
  const Copy copy = salvage(arguments.log(), arguments.location("DEST"), keep,
                            ProgressBar{"Salvaging"}.progress());
  json::object more;
  if (copy.damage)
    more["damage"] = {{"position", number(copy.damage->position())},
                      {"message", copy.damage->what()}};
  say_copy(arguments, "DEST", copy, more);
  if (!arguments.json()) say(printable(what_was_left(arguments, copy, keep)));
  return Exit::fine;
}

}  // namespace

Subcommand salvage_command() {
  return {"salvage",
          "Copy all that is sound in a damaged log to a new one",
          {log_parameter,
           destination_parameter,
           {"--latest", "", "Start from the latest snapshot, giving up the history before it"}},
          "partylog salvage parties parties-salvaged",
          salvage_log};
}

}  // namespace partylog::cli
