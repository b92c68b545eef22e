#include "engine/validation.hpp"
#include "projections/erasure/eraser.hpp"
#include "projections/erasure/personal_text.hpp"
#include "projections/snapshot/rebuild.hpp"
#include "replay/copy/rewriting.hpp"
#include "replay/history/directory.hpp"
#include "replay/history/empty_history.hpp"

namespace partylog {
namespace {

/// Those of `players` whom a commit or any record of the base names.
std::set<PlayerId> named_among(Log& log, const std::vector<PlayerId>& players) {
  std::set<PlayerId> named;
  for (const KnownPlayer& known : look_up_players(log, players)) named.insert(known.id);
  const std::set<PlayerId> wanted{players.begin(), players.end()};
  const auto note = [&](const PlayerId& player) {
    if (wanted.contains(player)) named.insert(player);
  };
  for_each_record(*beginning_of(log).state, [&](const Record& record) {
    for_each_of<PlayerId>(record, note);
    const auto* receipt = std::get_if<Receipt>(&record.content);
    if (receipt != nullptr && receipt->party) for_each_of<PlayerId>(*receipt->party, note);
  });
  return named;
}

}  // namespace

ErasedCopy erase_all(Log& log, const Location& destination, const std::vector<PlayerId>& players,
                     const Progress& progress) {
  for (const PlayerId& player : players) validate_player("the player", player);
  const std::set<PlayerId> named = named_among(log, players);
  if (named.empty()) {
    throw InputError(players.size() == 1
                         ? explain_empty_history(log, {players.front()}, TimeZone::named("UTC"))
                         : "the log names none of these players");
  }
  Projection end = nearest_to(log);
  fold(end, log);
  // Its plan holds their names, and would no longer fit the copy.
  if (!end.state->erasures.empty())
    throw InputError(
        "the log has an erasure that is not finished; let its writer finish that first");
  const Position last = std::exchange(end, {}).head.position;

  PersonalText personal{{named.begin(), named.end()}};
  personal.read(log, last, {.progress = progress});
  const Forget plan = personal.plan();
  Eraser eraser{plan};
  std::map<PlayerId, PlayerId> pseudonyms;
  for (const PlayerId& player : named) pseudonyms[player] = eraser.pseudonym_of(player);
  const auto edit = [&](auto& value) { eraser.edit(value); };
  return {rewrite(log, destination, {edit, edit}, OnDamage::fail, Keep::beginning, progress),
          pseudonyms};
}

Erasure erase(Log& log, const Location& destination, const PlayerId& player,
              const Progress& progress) {
  const auto [copy, pseudonyms] = erase_all(log, destination, {player}, progress);
  return {copy, pseudonyms.at(player)};
}

}  // namespace partylog
