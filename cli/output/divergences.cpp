#include "cli/output/divergences.hpp"

#include "cli/output/terminal.hpp"
#include "replay/rerun/fork.hpp"

namespace partylog::cli {
namespace {

json::object outcome_json(const Outcome& outcome) {
  json::object object;
  add_outcome(object, outcome.refusal);
  object["events"] = events_json(outcome.events);
  return object;
}

}  // namespace

json::object divergence_json(const Divergence& divergence) {
  json::object object{{"position", number(divergence.position)},
                      {"at", to_string(divergence.at)},
                      {"command", request_json(divergence.request)},
                      {"recorded", outcome_json(divergence.recorded)},
                      {"new", outcome_json(divergence.anew)}};
  if (has_lost_meaning(divergence)) object["new"] = nullptr;
  return object;
}

json::array kinds_json(const std::vector<DivergenceKind>& kinds) {
  json::array array;
  for (const auto& [name, count, first] : kinds)
    array.push_back({{"name", name}, {"count", count}, {"first", divergence_json(first)}});
  return array;
}

BothOutcomes describe_outcomes(const Divergence& divergence, const Narrator& narrator) {
  const bool is_timer = std::holds_alternative<Timeout>(divergence.request.command);
  const auto describe = [&](const Outcome& outcome) {
    if (is_timer && outcome.events.empty()) return std::string{"nothing, at that time"};
    return printable(narrator.outcome(divergence.request, outcome.events, outcome.refusal));
  };
  BothOutcomes both{describe(divergence.recorded), describe(divergence.anew)};
  if (has_lost_meaning(divergence)) {
    both.anew = "nothing, since what the request was about is not there";
  } else if (both.recorded == both.anew) {  // They differ in a field that sentences leave out.
    both = {json_line(outcome_json(divergence.recorded)), json_line(outcome_json(divergence.anew))};
  }
  return both;
}

void say_both_outcomes(const Divergence& divergence, const Narrator& narrator) {
  const auto [recorded, anew] = describe_outcomes(divergence, narrator);
  say("    recorded: " + recorded);
  say("    new:      " + toned(Tone::warning, anew));
}

void say_kinds(const std::vector<DivergenceKind>& kinds, const TimeZone& zone) {
  for (const auto& [name, count, first] : kinds) {
    say();
    say(toned(Tone::strong, fmt::format("{} x {}", fmt::group_digits(count), name)));
    say(fmt::format("  first at {} (#{})", zone.format(first.at), first.position));
    say_both_outcomes(first, {zone, first.at});
  }
}

}  // namespace partylog::cli
