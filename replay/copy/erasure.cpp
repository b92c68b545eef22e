#include "engine/validation.hpp"
#include "projections/erasure/eraser.hpp"
#include "projections/erasure/personal_text.hpp"
#include "projections/snapshot/rebuild.hpp"
#include "replay/copy/rewriting.hpp"
#include "replay/history/directory.hpp"
#include "replay/history/empty_history.hpp"

namespace partylog {

ErasedCopy erase_all(Log& log, const Location& destination, const std::vector<PlayerId>& players,
                     const Progress& progress) {
  for (const PlayerId& player : players) validate_player("the player", player);
  std::vector<PlayerId> named;
  std::ranges::transform(look_up_players(log, players), std::back_inserter(named),
                         &KnownPlayer::id);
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

  PersonalText personal{named};
  personal.read(log, last, {.progress = progress});
  const Forget plan = personal.plan();
  Eraser eraser{plan};
  std::map<PlayerId, PlayerId> pseudonyms;
  for (const PlayerId& player : named) pseudonyms[player] = eraser.pseudonym_of(player);
  const auto edit_record = [&](Record& record) {
    auto* receipt = std::get_if<Receipt>(&record.content);
    const Hash fingerprint = receipt != nullptr ? receipt->fingerprint : Hash{};
    eraser.edit(record);
    // Every kind of copy repeats a retried request.
    if (receipt != nullptr) receipt->fingerprint = fingerprint;
  };
  const Edits edits{edit_record, [&](Commit& commit) { eraser.edit(commit); }};
  // The plan knows nothing of the names that a writer has added since.
  return {rewrite(log, destination, edits, OnDamage::fail, Keep::beginning, progress, {last}),
          pseudonyms};
}

Erasure erase(Log& log, const Location& destination, const PlayerId& player,
              const Progress& progress) {
  const auto [copy, pseudonyms] = erase_all(log, destination, {player}, progress);
  return {copy, pseudonyms.at(player)};
}

}  // namespace partylog
