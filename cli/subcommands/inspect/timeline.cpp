#include "cli/output/terminal.hpp"
#include "log/json/json.hpp"
#include "replay/history/empty_history.hpp"
#include "replay/narration/wording.hpp"
#include "replay/report/party_timeline.hpp"

namespace partylog::cli {
namespace {

/// Empty for an end of a span that is outside the timeline.
std::optional<Time> if_within(Time time) {
  return time == Time::min() || time == Time::max() ? std::nullopt : std::optional{time};
}

json::object lane_json(const PartyTimeline::Lane& lane) {
  json::array spans;
  for (const auto& [condition, party, from, to] : lane.spans) {
    json::object span{{"condition", enum_name(condition)},
                      {"from", as_json(if_within(from))},
                      {"to", as_json(if_within(to))}};
    if (party != PartyId{}) span["party"] = number(party);
    spans.emplace_back(std::move(span));
  }
  return {{"player", lane.player.str()},
          {"name", text_or_null(lane.name)},
          {"spans", std::move(spans)}};
}

json::object timeline_json(const PartyTimeline& timeline) {
  json::array lanes;
  for (const PartyTimeline::Lane& lane : timeline.lanes) lanes.emplace_back(lane_json(lane));
  json::array marks;
  for (const auto& [kind, player, at, position, sentence] : timeline.marks) {
    marks.push_back({{"kind", enum_name(kind)},
                     {"player", text_or_null(player)},
                     {"at", to_string(at)},
                     {"position", number(position)},
                     {"text", sentence}});
  }
  return {{"from", to_string(timeline.from)},
          {"to", to_string(timeline.to)},
          {"lanes", std::move(lanes)},
          {"marks", std::move(marks)},
          {"players_left_out", timeline.players_left_out},
          {"refusals_left_out", timeline.refusals_left_out}};
}

void say_timeline(const PartyTimeline& timeline, const TimeZone& zone) {
  std::vector<std::vector<std::string>> rows{{"player", "was", "party", "from", "to"}};
  const auto when = [&](Time time, const char* outside) {
    return if_within(time) ? zone.format(time) : outside;
  };
  for (const PartyTimeline::Lane& lane : timeline.lanes) {
    for (const auto& [condition, party, from, to] : lane.spans) {
      rows.push_back({printable(lane.player), std::string{enum_name(condition)},
                      party != PartyId{} ? fmt::to_string(party) : "", when(from, "earlier"),
                      when(to, "still")});
    }
  }
  say_table(rows);
  if (timeline.players_left_out > 0)
    say(fmt::format("Left out: {} who stayed for less time.",
                    counted(timeline.players_left_out, "player")));
}

Exit show_timeline(const Arguments& arguments) {
  arguments.forbid_together("--player", "--party");
  if (!arguments.has("--player") && !arguments.has("--party"))
    throw InputError("give a --player or a --party");
  const Filter filter = arguments.filter();
  const PartyTimeline timeline = party_timeline(arguments.log(), filter, arguments.zone());
  if (!timeline.lanes.empty()) {
    remark_on_pruning(arguments, filter);
    arguments.json() ? say(json_line(timeline_json(timeline)))
                     : say_timeline(timeline, arguments.zone());
  } else if (!timeline.damage) {
    (arguments.json() ? remark
                      : say)(explain_empty_history(arguments.log(), filter, arguments.zone()));
  }
  return report_damage(timeline.damage);
}

}  // namespace

Subcommand timeline_command() {
  return {"timeline",
          "When a party's members, or a player and their teammates, led, were offline or queued",
          {log_parameter,
           {"--player", "ID", "Whose"},
           {"--party", "N", "Or which party's"},
           around_parameter,
           since_parameter,
           until_parameter},
          "partylog timeline parties --party 533",
          show_timeline};
}

}  // namespace partylog::cli
