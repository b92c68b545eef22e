#include <fmt/ranges.h>

#include "cli/output/terminal.hpp"
#include "log/json/json.hpp"
#include "projections/json.hpp"
#include "projections/state/describe.hpp"
#include "replay/history/empty_history.hpp"
#include "replay/narration/wording.hpp"

namespace partylog::cli {
namespace {

struct Selection {
  std::vector<const Party*> parties;
  std::vector<PendingInvite> invites;
};

Selection select(const View& state, const std::optional<PlayerId>& player,
                 std::optional<PartyId> id) {
  if (!player && !id) return {state.parties(), state.invites()};
  Selection selection{.parties = {}, .invites = state.invites()};
  if (const Party* party = player ? state.party_of(*player) : state.party(*id))
    selection.parties.push_back(party);
  std::erase_if(selection.invites, [&](const PendingInvite& invite) {
    return player ? invite.from != *player && invite.to != *player : invite.party != id;
  });
  return selection;
}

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
    members.push_back(notes.empty() ? member.id.str()
                                    : fmt::format("{} ({})", member.id, fmt::join(notes, ", ")));
  }
  return printable(fmt::format("{}{}", fmt::join(members, ", "), notes_on(party)));
}

void say_selection(const Selection& selection, const TimeZone& zone) {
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

std::string headline(const View& state, const Selection& selection, const Arguments& arguments) {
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

Exit show(const Arguments& arguments) {
  arguments.forbid_together("--player", "--party");
  const auto [state, damage] = state_at(arguments.log(), arguments.moment());
  const Selection selection = select(state, arguments.player(), arguments.party());
  const Position position = state.cursor().position;
  if (arguments.json()) {
    json::object shown = moment_json(state);
    json::array& parties = shown["parties"].emplace_array();
    for (const Party* party : selection.parties) parties.push_back(party_json(party));
    shown["invites"] = invites_json(selection.invites);
    say(json_line(shown));
  } else if (position == Position{}) {
    if (!damage)
      say(fmt::format("Nothing yet: the log begins at {}.",
                      arguments.zone().format(extent_of(arguments.log()).first_at)));
  } else {
    say(toned(Tone::strong, fmt::format("After #{}, at {}: {}.", position,
                                        arguments.zone().format(state.time(), "%F %T %Z"),
                                        headline(state, selection, arguments))));
    say_selection(selection, arguments.zone());
  }
  if (const auto player = arguments.player();
      player && !damage && !state.is_online(*player) && selection.parties.empty()) {
    if (const auto unknown = explain_unknown_player(arguments.log(), *player)) remark(*unknown);
  }
  return report_damage(damage);
}

}  // namespace

Subcommand show_command() {
  return {"show",
          "The parties and invites, now or at an earlier moment",
          {log_parameter, player_parameter, party_parameter, at_parameter, position_parameter},
          "partylog show parties --player bob --at 21:39",
          show};
}

}  // namespace partylog::cli
