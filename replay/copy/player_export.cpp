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
  Search history{log, {.player = player}};
  const std::vector<KnownPlayer> known = look_up_players(log, {player});
  if (known.empty()) throw InputError(explain_empty_history(log, {player}, TimeZone::named("UTC")));

  json::object first_line = player_json(known.front());
  const Projection base = beginning_of(log);
  if (const Player* at_first = base.state->players.find(player))
    add_beginning(first_line, *at_first, *base.state);
  out << json_line(first_line) << '\n';

  while (const Commit* commit = out ? history.next() : nullptr) {
    if (const auto shown = shown_to(player, history.party_before(), *commit))
      out << json_line(shown_json(*shown)) << '\n';
  }
  if (!out.flush())
    throw StoreError("cannot write the export: " + std::generic_category().message(errno));
}

}  // namespace partylog
