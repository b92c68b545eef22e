#include <ostream>

#include <partylog/replay/copies.hpp>

#include "projections/snapshot/rebuild.hpp"
#include "projections/state/describe.hpp"
#include "replay/history/directory.hpp"
#include "replay/history/empty_history.hpp"
#include "replay/history/search.hpp"
#include "replay/history/shown.hpp"

namespace partylog {
namespace {

/// What the base of a pruned log holds of `player`.
void add_beginning(json::object& line, const Player& player, const State& base) {
  json::object held;
  if (!player.sessions.empty()) held["sessions"] = as_json(player.sessions.all());
  if (player.party != nullptr) {
    held["party"] = number(player.party->id);
    held["member"] = as_json(*player.party->member(player.id));
  }
  if (player.is_queued_alone())
    held["properties"] = as_json(base.entries.find(player.ticket->entry)->properties);
  held["at"] = as_json(base.time);
  line["before_pruning"] = std::move(held);
}

}  // namespace

void export_player(Log& log, const PlayerId& player, std::ostream& out) {
  History history{log, {.player = player}};
  const std::vector<KnownPlayer> known = look_up_players(log, {player});
  if (known.empty()) throw InputError(explain_empty_history(log, {player}, TimeZone::named("UTC")));

  json::object first_line = player_json(known.front());
  const Projection base = beginning_of(log);
  std::optional<PartyId> party;
  if (const Player* at_first = base.state->players.find(player)) {
    add_beginning(first_line, *at_first, *base.state);
    if (at_first->party != nullptr) party = at_first->party->id;
  }
  out << json_line(first_line) << '\n';

  while (const Commit* commit = out ? history.next() : nullptr) {
    json::object line{{"at", to_string(commit->at)}};
    if (commit->request.actor == player) {
      // An origin is the backend's or an operator's.
      line["command"].emplace_object() = request_json(commit->request);
      line["command"].get_object().erase("origin");
      add_outcome(line, commit->refusal ? std::optional{as_shown(*commit->refusal)} : std::nullopt);
    }
    json::array events;
    for (const Event& event : commit->events) {
      if (auto shown = shown_to(player, party, event)) events.emplace_back(*std::move(shown));
      party = party_after(event, player, party);
    }
    if (events.empty() && !line.contains("command")) continue;
    line["events"] = std::move(events);
    out << json_line(line) << '\n';
  }
  if (!out.flush())
    throw StoreError("cannot write the export: " + std::generic_category().message(errno));
}

}  // namespace partylog
