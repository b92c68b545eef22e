#include <partylog/replay/difference.hpp>

#include "cli/output/terminal.hpp"
#include "log/json/json.hpp"
#include "projections/json.hpp"
#include "replay/narration/wording.hpp"

namespace partylog::cli {
namespace {

json::object difference_json(const View& before, const View& after, const Difference& found) {
  const auto either = [](const std::optional<Party>& party) {
    return party_json(party ? &*party : nullptr);
  };
  json::array rules;
  for (const auto& [rule, was, is] : found.rules)
    rules.push_back({{"rule", rule}, {"before", as_json(was)}, {"after", as_json(is)}});
  json::array parties;
  for (const auto& [was, is] : found.parties)
    parties.push_back({{"before", either(was)}, {"after", either(is)}});
  return {{"from", moment_json(before)},
          {"to", moment_json(after)},
          {"rules", rules},
          {"parties", parties},
          {"new_invites", invites_json(found.new_invites)},
          {"ended_invites", invites_json(found.ended_invites)}};
}

void say_difference(const Difference& found) {
  for (const auto& [rule, was, is] : found.rules)
    say(toned(Tone::warning, fmt::format("~ the rule {} went from {} to {}", rule, was, is)));
  for (const PartyDifference& party : found.parties) {
    if (!party.before) say(toned(Tone::good, "+ " + to_sentence(party)));
    if (!party.after) say(toned(Tone::bad, "- " + to_sentence(party)));
    if (party.before && party.after) say("~ " + to_sentence(party));
  }
  const auto named = [](const PendingInvite& invite) {
    return printable(fmt::format("invite {} from {} to {}", invite.id, invite.from, invite.to));
  };
  for (const PendingInvite& invite : found.ended_invites)
    say(toned(Tone::bad, "- " + named(invite) + " ended"));
  for (const PendingInvite& invite : found.new_invites)
    say(toned(Tone::good, "+ " + named(invite) + " is pending"));
  if (found.rules.empty() && found.parties.empty() && found.new_invites.empty() &&
      found.ended_invites.empty()) {
    say("The rules, parties and invites are the same.");
  }
}

Exit diff(const Arguments& arguments) {
  Moment from = arguments.moment("FROM");
  // A second or a minute counts whole, so the state is that just before it, if the log has one.
  if (const Duration rest = rest_of(arguments.text("FROM")); from.at && rest > Duration{}) {
    const Time start = *from.at - rest;
    from.at = start > extent_of(arguments.log()).first_at ? start - Duration{1} : start;
  }
  const Past before = state_at(arguments.log(), from);
  const Past after = state_at(arguments.log(), arguments.moment("TO"));
  const Difference found = difference(before.state, after.state);
  if (arguments.json()) {
    say(json_line(difference_json(before.state, after.state, found)));
  } else {
    const auto moment = [&](const View& state) {
      const Position position = state.cursor().position;
      return position == Position{}
                 ? "before the log began"
                 : fmt::format("#{} ({})", position, arguments.zone().format(state.time()));
    };
    say(toned(Tone::strong,
              fmt::format("From {} to {}:", moment(before.state), moment(after.state))));
    say_difference(found);
  }
  return report_damage(before.damage ? before.damage : after.damage);
}

}  // namespace

Subcommand diff_command() {
  return {"diff",
          "How the state changed between two moments",
          {log_parameter,
           {"FROM", "", "A time or a position", Need::required},
           {"TO", "", "A time or a position", Need::required}},
          "partylog diff parties 21:35 21:45",
          diff};
}

}  // namespace partylog::cli
