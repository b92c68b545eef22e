// The subcommands that show the state at a moment, and how it changed.

#include <fmt/ranges.h>

#include "cli/output/terminal.hpp"
#include "cli/subcommands/inspect/answer.hpp"
#include "engine/config/rule_text.hpp"
#include "projections/state/describe.hpp"
#include "replay/narration/wording.hpp"

namespace partylog::cli {
namespace {

/// What the party has besides its members, each after a semicolon.
std::string notes_on(const Party& party) {
  std::string notes;
  if (party.access != PartyAccess::invite) notes += fmt::format("; access: {}", party.access);
  if (party.listed) notes += "; listed";
  if (party.ready_check_ends_at) notes += "; in a ready check";
  if (!party.suggested.empty())
    notes += "; suggested: " + listed(party.suggested, &Suggestion::player);
  if (!party.requests.empty())
    notes += "; asking to join: " + listed(party.requests, &JoinRequest::player);
  if (!party.banned.empty()) notes += "; banned: " + listed(party.banned, std::identity{});
  if (party.tags) notes += "; tags: " + listed_data(*party.tags);
  if (party.data) notes += "; data: " + listed_data(*party.data);
  if (party.host_data) notes += "; host data: " + listed_data(*party.host_data);
  return notes;
}

std::string roster_of(const Party& party) {
  std::vector<std::string> members;
  for (const Member& member : party.members) {
    std::vector<std::string> notes;
    if (!member.name.empty()) notes.push_back(fmt::format("\"{}\"", member.name));
    if (member.id == party.leader) notes.emplace_back("leader");
    if (!member.online) notes.emplace_back("offline");
    if (member.ready) notes.emplace_back("ready");
    if (member.data) notes.push_back(listed_data(*member.data));
    if (member.host_data) notes.push_back("from the host: " + listed_data(*member.host_data));
    members.push_back(notes.empty() ? member.id.str()
                                    : fmt::format("{} ({})", member.id, fmt::join(notes, ", ")));
  }
  return printable(fmt::format("{}{}", fmt::join(members, ", "), notes_on(party)));
}

void say_tables(const Selection& selection, const TimeZone& zone) {
  std::vector<std::vector<std::string>> rows{{"party", "state", "version", "seats", "members"}};
  for (const Party* party : selection.parties) {
    rows.push_back(
        {fmt::to_string(party->id), fmt::to_string(party->state), fmt::to_string(party->version),
         fmt::format("{}/{}", party->members.size(), party->max_size), roster_of(*party)});
  }
  if (rows.size() > 1) say_table(rows);

  rows = {{"invite", "from", "to", "party", "expires"}};
  for (const PendingInvite& invite : selection.invites) {
    rows.push_back({fmt::to_string(invite.id), printable(invite.from), printable(invite.to),
                    invite.party ? fmt::to_string(*invite.party) : "new",
                    invite.expires_at ? zone.format(*invite.expires_at) : "never"});
  }
  if (rows.size() == 1) return;
  say();
  say_table(rows);
}

std::string headline(const Selection& selection, const Arguments& arguments) {
  const View& state = selection.state;
  if (const auto player = arguments.player()) {
    const Ticket* ticket = state.ticket_of(*player);
    std::string asked;
    for (const Party* party : state.parties()) {
      if (std::ranges::count(party->requests, *player, &JoinRequest::player) > 0)
        asked += fmt::format(", asking to join party {}", party->id);
    }
    return printable(fmt::format(
        "{} is {} and in {}{}{}", *player, state.is_online(*player) ? "online" : "offline",
        selection.parties.empty() ? "no party" : fmt::format("party {}", selection.parties[0]->id),
        ticket != nullptr ? fmt::format(", {} with ticket {}", ticket->state, ticket->id) : "",
        asked));
  }
  if (const auto party = arguments.party()) {
    return fmt::format("party {} {}", *party,
                       selection.parties.empty() ? "does not exist" : "is open");
  }
  return fmt::format("{} and {}", counted(std::ssize(selection.parties), "party", "parties"),
                     counted(std::ssize(selection.invites), "pending invite"));
}

bool say_selection(const Selection& selection, const Arguments& arguments) {
  const TimeZone& zone = arguments.zone();
  if (const Position position = selection.state.cursor().position; position != Position{}) {
    say(toned(Tone::strong, fmt::format("After #{}, at {}: {}.", position,
                                        zone.format(selection.state.time(), "%F %T %Z"),
                                        headline(selection, arguments))));
    say_tables(selection, zone);
  } else if (const Extent extent = arguments.reader().extent(); extent.last >= extent.first) {
    say(fmt::format("Nothing yet: the log begins at {}.", zone.format(extent.first_at)));
  }
  return true;
}

bool say_difference(const Difference& found, const Arguments& arguments) {
  const auto when = [&](const Moment& moment) {
    return moment.at ? fmt::format("#{} ({})", moment.position.value_or(Position{}),
                                   arguments.zone().format(*moment.at))
                     : "before the log began";
  };
  say(toned(Tone::strong, fmt::format("From {} to {}:", when(found.from), when(found.to))));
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
  return true;
}

Rules wanted(const Arguments& arguments) {
  if (arguments.has("LOG") == arguments.has("--preset"))
    throw InputError("give a LOG or a --preset");
  if (arguments.has("--preset")) {
    if (arguments.has("--at") || arguments.has("--position"))
      throw InputError("--at and --position need a LOG, since a preset has no past");
    return preset(arguments.text("--preset"));
  }
  return ask_rules(arguments);
}

Exit rules(const Arguments& arguments) {
  const Rules rules = wanted(arguments);
  say(trimmed(arguments.json() ? to_json(rules) : to_toml(rules)));
  return Exit::fine;
}

}  // namespace

std::vector<Subcommand> state_commands() {
  return {
      {"show", "The parties and invites, now or at an earlier moment", question_parameters("show"),
       "partylog show parties --player bob --at 21:39", print_answer<ask_show, say_selection>},
      {"diff", "How the state changed between two moments", question_parameters("diff"),
       "partylog diff parties 21:35 21:45", print_answer<ask_diff, say_difference>},
      {"rules",
       "The rules in force, as a TOML file that init can read",
       {{"LOG", "", "The log's directory or URL"},
        at_parameter,
        position_parameter,
        {"--preset", "NAME", "Those of a preset instead"}},
       "partylog rules parties > rules.toml",
       rules}};
}

}  // namespace partylog::cli
