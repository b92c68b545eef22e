#include <partylog/replay/why.hpp>

#include "cli/terminal.hpp"
#include "log/json/json.hpp"
#include "replay/history/empty_history.hpp"
#include "replay/narration/wording.hpp"

namespace partylog::cli {
namespace {

json::object explanation_json(const Explanation& explanation) {
  constexpr std::array kinds{"removal", "dequeue", "refusal", "request", "lead"};
  static_assert(kinds.size() == static_cast<std::size_t>(Setback::lead) + 1);
  return {{"kind", kinds.at(static_cast<std::size_t>(explanation.kind))},
          {"cause", explanation.cause},
          {"at", to_string(explanation.at)},
          {"positions", as_json(explanation.positions)},
          {"text", explanation.text}};
}

std::string nothing_to_explain(const Arguments& arguments, const Filter& filter) {
  if (History{arguments.log(), filter}.next() == nullptr)
    return explain_empty_history(arguments.log(), filter, arguments.zone());
  return printable(fmt::format(
      "{} was neither removed nor refused{}; 'partylog history' shows what did happen.",
      arguments.text("--player"), filter.since || filter.until ? " in that window" : ""));
}

Exit explain(const Arguments& arguments) {
  const Filter filter = arguments.filter();
  const TimeZone& zone = arguments.zone();
  const auto [setbacks, damage] =
      why(arguments.log(), arguments.text("--player"), zone, filter.since, filter.until);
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
  if (setbacks.empty() && !damage)
    (arguments.json() ? remark : say)(nothing_to_explain(arguments, filter));
  return report_damage(damage);
}

}  // namespace

Subcommand why_command() {
  return {"why",
          "Each removal and refusal of a player, with its real cause",
          {log_parameter,
           {"--player", "ID", "Whose", Need::required},
           around_parameter,
           since_parameter,
           until_parameter},
          "partylog why parties --player bob --around 21:40",
          explain};
}

}  // namespace partylog::cli
