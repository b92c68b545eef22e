#include "cli/output/terminal.hpp"
#include "replay/history/empty_history.hpp"
#include "replay/why/explain.hpp"

namespace partylog::cli {
namespace {

Exit explain_setbacks(const Arguments& arguments) {
  const Filter filter = arguments.filter();
  const TimeZone& zone = arguments.zone();
  const Recipient recipient = arguments.recipient();
  const WhyAnswer answer = explain(arguments.log(), filter, zone, recipient);
  const auto& [setbacks, damage] = answer.explanations;
  if (!setbacks.empty()) remark_on_pruning(arguments, filter);
  std::string day;
  for (const Explanation& setback : setbacks) {
    if (arguments.json()) {
      say(json_line(explanation_json(setback)));
      continue;
    }
    const std::string today = zone.format(setback.at, "%A %F (%Z)");
    if (std::exchange(day, today) != today) say(toned(Tone::strong, day));
    say(setback.text);
  }
  if (setbacks.empty() && !damage && answer.has_history && recipient == Recipient::player) {
    (arguments.json() ? remark : say)("There is nothing to show.");
  } else if (setbacks.empty() && !damage && answer.has_history) {
    (arguments.json() ? remark : say)(printable(fmt::format(
        "{} lost no seat, lead, invite or match{}, was refused nothing, and was left waiting for "
        "nothing.",
        arguments.text("--player"), filter.since || filter.until ? " in that window" : "")));
  } else if (setbacks.empty() && !damage) {
    const bool is_for_staff = !arguments.json() && recipient == Recipient::staff;
    (is_for_staff ? say : remark)(explain_empty_history(arguments.log(), filter, zone));
  }
  return report_damage(damage);
}

}  // namespace

Subcommand why_command() {
  return {"why",
          "What a player lost, was refused or waited for, with its real cause",
          {log_parameter,
           {"--player", "ID", "Whose", Need::required},
           around_parameter,
           since_parameter,
           until_parameter,
           share_parameter},
          "partylog why parties --player bob --around 21:40",
          explain_setbacks};
}

}  // namespace partylog::cli
