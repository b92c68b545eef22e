#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "projections/erasure/erased_players.hpp"
#include "projections/erasure/personal_text.hpp"
#include "projections/maintenance.hpp"

namespace partylog {

/// The `Forget` at `position`; empty if it has been rewritten or pruned.
std::optional<Forget> unapplied_forget(Log& log, Position position);

/// What a finished erasure has left of the ids in its request. Empty if the commit at `position` is
/// no such request, or has been pruned.
std::optional<std::vector<PlayerId>> pseudonyms_in_request(Log& log, Position position);

/// Adds to `erased` the request ids that can be retried at `last` and that the rewrite will
/// replace, and saves it. Throws `StoreError` and `Interrupted`.
void keep_replaced_requests(Log& log, Position last, const PersonalText& personal,
                            ErasedPlayers& erased, const Job& job);

/// Builds the log anew up to the `Forget` at `last`, without the players that it names. The new
/// index goes into the store `index`, and the new snapshots get names that readers pass over. The
/// log stays as it is until the result is published. Throws `StoreError` and `Interrupted`.
std::unique_ptr<Rewrite> stage_erasure(Log& log, Position last, const PersonalText& personal,
                                       StoreNumber index, const MaintenancePlan& plan,
                                       const Job& job);

/// Once the log no longer awaits the rewrite: puts the staged snapshots in use, unless they have
/// been pruned, and removes all else that was staged.
void settle_staged_data(Log& log);

}  // namespace partylog
