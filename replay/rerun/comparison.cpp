#include "replay/rerun/comparison.hpp"

#include <cmath>
#include <numeric>
#include <set>

#include "log/json/json.hpp"
#include "projections/json.hpp"
#include "replay/history/names.hpp"

namespace partylog {
namespace {

json::object outcome_json(const Outcome& outcome) {
  json::object object;
  add_outcome(object, outcome.refusal);
  object["events"] = events_json(outcome.events);
  return object;
}

json::object divergence_json(const Divergence& divergence) {
  const auto& [position, at, request, recorded, anew, has_lost_meaning, rematched] = divergence;
  return {{"position", number(position)},
          {"at", to_string(at)},
          {"command", request_json(request)},
          {"recorded", outcome_json(recorded)},
          {"new", has_lost_meaning ? json::value{} : json::value(outcome_json(anew))},
          {"text", {{"recorded", recorded.text}, {"new", anew.text}}}};
}

json::object matchmaking_json(const Matchmaking& found) {
  return {{"matched", found.matched},
          {"median_wait_ms", found.median_wait.count()},
          {"p90_wait_ms", found.p90_wait.count()},
          {"rating_gap", std::llround(found.rating_gap)},
          {"team_gap", std::llround(found.team_gap)}};
}

std::set<PlayerId> players_in(const Outcome& outcome) {
  std::set<PlayerId> players;
  for_each_of<PlayerId>(outcome.events, [&](const PlayerId& player) { players.insert(player); });
  return players;
}

void narrate(Divergence& divergence, const Narrator& say) {
  if (!divergence.rematched.empty()) return;
  const bool is_timer = std::holds_alternative<Timeout>(divergence.request.command);
  for (Outcome* outcome : {&divergence.recorded, &divergence.anew}) {
    if (outcome == &divergence.anew && divergence.has_lost_meaning) {
      outcome->text = "nothing, since what the request was about is not there";
    } else if (is_timer && outcome->events.empty()) {
      outcome->text = "nothing, at that time";
    } else {
      outcome->text = printable(say.outcome(divergence.request, outcome->events, outcome->refusal));
    }
  }
  if (divergence.recorded.text != divergence.anew.text) return;
  // They differ in something that sentences leave out.
  const bool has_other_players = players_in(divergence.recorded) != players_in(divergence.anew);
  for (Outcome* outcome : {&divergence.recorded, &divergence.anew}) {
    outcome->text =
        has_other_players
            ? outcome->text + ", with " + printable(say.list(players_in(*outcome), std::identity{}))
            : json_line(outcome_json(*outcome));
  }
}

Endings::Ending ending_in(const View& state, const RedecideQuestion& question,
                          const Narrator& say) {
  const Party* party =
      question.party ? state.party(*question.party) : state.party_of(*question.player);
  if (party == nullptr) return {.text = "no party"};
  return {*party, printable(say.format("party {}, led by {}, with {}", party->id, party->leader,
                                       say.list(party->members, &Member::id)))};
}

}  // namespace

std::string outcome_summary(const Outcome& outcome) {
  std::string summary{outcome.refusal ? name_of(outcome.refusal->reason) : "ok"};
  for (const Event& event : outcome.events) {
    // Outside a party, these only restate the grace. What it ends has events of its own.
    if (!event.party && is_any<WentOffline, Returned, Gone, GraceReset>(event)) continue;
    summary += fmt::format("\n{}:{}", name_of(event), cause_of(event));
    for_each_of<PlayerId>(event, [&](const PlayerId& player) { summary += '\t' + player.str(); });
    if (const auto* missed = event.as<CodeMissed>())
      summary += missed->by_player.blocked ? "\t!" : "";
  }
  return summary;
}

std::string kind_of(const Divergence& divergence) {
  const auto verdict = [](const Outcome& outcome) {
    return outcome.refusal ? name_of(outcome.refusal->reason) : "ok";
  };
  if (!divergence.rematched.empty()) return "entry: matched " + divergence.rematched;
  const std::string_view command = name_of(divergence.request.command);
  if (divergence.has_lost_meaning) return fmt::format("{}: lost its meaning", command);
  if (const auto* timeout = std::get_if<Timeout>(&divergence.request.command)) {
    if (divergence.anew.events.empty())
      return fmt::format("{} timer: only in the log", timeout->timer);
    if (divergence.recorded.events.empty())
      return fmt::format("{} timer: only in the fork", timeout->timer);
  }
  const std::string_view recorded = verdict(divergence.recorded);
  const std::string_view anew = verdict(divergence.anew);
  return recorded == anew ? fmt::format("{}: other events", command)
                          : fmt::format("{}: {} -> {}", command, recorded, anew);
}

void put_into_words(Comparison& comparison, Log& log, const RedecideQuestion& question,
                    const TimeZone& zone) {
  const Position end = comparison.recorded.cursor().position;
  std::vector<Divergence*> told;
  told.reserve(comparison.kinds.size());
  for (DivergenceKind& kind : comparison.kinds) told.push_back(&kind.first);
  if (comparison.differences) {
    for (Divergence& divergence : *comparison.differences) told.push_back(&divergence);
  }
  const bool has_endings = comparison.forked && (question.player || question.party);
  if (told.empty() && !has_endings) return;

  CommitCache commits{log};
  Names names{commits};
  std::ranges::sort(told, {}, &Divergence::position);
  for (Divergence* divergence : told)
    narrate(*divergence, names.narrator(zone, divergence->at, std::min(divergence->position, end)));
  if (!has_endings) return;
  const Narrator say = names.narrator(zone, comparison.recorded.time(), end);
  comparison.endings = {ending_in(comparison.recorded, question, say),
                        ending_in(*comparison.forked, question, say)};
}

std::int64_t Comparison::divergences() const {
  return std::transform_reduce(kinds.begin(), kinds.end(), std::int64_t{}, std::plus{},
                               std::mem_fn(&DivergenceKind::count));
}

std::string to_json(const Comparison& comparison) {
  json::array kinds;
  for (const auto& [name, count, first] : comparison.kinds)
    kinds.push_back({{"name", name}, {"count", count}, {"first", divergence_json(first)}});
  json::object object{
      {"position", number(comparison.recorded.cursor().position)},
      {"digest", comparison.endings ? json::value{} : json::value(comparison.recorded.digest())},
      {"decided", comparison.decided},
      {"undecidable", comparison.undecidable},
      {"meaningless", comparison.meaningless},
      {"requests", comparison.requests},
      {"guessed", comparison.guessed},
      {"divergences", comparison.divergences()},
      {"first", kinds.empty() ? json::value{} : kinds.front().at("first")},
      {"kinds", kinds}};
  if (comparison.differences) {
    json::array& differences = object["differences"].emplace_array();
    std::ranges::transform(*comparison.differences, std::back_inserter(differences),
                           divergence_json);
  }
  for (const auto& [queue, entries, recorded, anew] : comparison.queues) {
    json::value& queues = object["queues"];
    (queues.is_null() ? queues.emplace_array() : queues.get_array())
        .push_back({{"queue", queue},
                    {"entries", entries},
                    {"recorded", matchmaking_json(recorded)},
                    {"new", matchmaking_json(anew)}});
  }
  if (const auto& endings = comparison.endings) {
    const auto party = [](const Endings::Ending& ending) {
      return party_json(ending.party ? &*ending.party : nullptr);
    };
    object["reach"] = as_json(comparison.reach);
    object["party"] = {{"recorded", party(endings->recorded)}, {"new", party(endings->anew)}};
  }
  return json_line(object);
}

}  // namespace partylog
