#include "replay/history/dry_runs.hpp"

#include <partylog/replay/history.hpp>
#include <partylog/replay/past.hpp>

#include "replay/history/directory.hpp"

namespace partylog {

Pruning would_prune(Log& log, Time before) {
  History kept{log, {.since = before}};
  const Commit* first_kept = kept.next();
  const Extent extent = extent_of(log);
  const Position first = first_kept != nullptr ? first_kept->position : extent.last;
  return {first, number(first) - number(extent.first)};
}

json::object pruning_json(const Pruning& pruning) {
  return {{"dropped", pruning.dropped}, {"first", number(pruning.first)}};
}

json::object would_erase(Log& log, const std::vector<PlayerId>& players) {
  const std::vector<KnownPlayer> known = look_up_players(log, players);
  const Past now = state_at(log);
  if (now.damage) throw DamageError(*now.damage);
  json::array all;
  for (const PlayerId& player : players) {
    const auto found = std::ranges::lower_bound(known, player, {}, &KnownPlayer::id);
    const bool is_known = found != known.end() && found->id == player;
    json::object one = player_json(is_known ? *found : KnownPlayer{player});
    const Party* party = now.state.party_of(player);
    one["known"] = is_known;
    one["party"] = party != nullptr ? json::value(number(party->id)) : nullptr;
    all.emplace_back(std::move(one));
  }
  return {{"players", std::move(all)}};
}

}  // namespace partylog
