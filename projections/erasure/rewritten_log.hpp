#pragma once

#include <memory>

#include "projections/maintenance.hpp"

namespace partylog {

/// Whether the `Forget` at `last` is still in the log as it was first written.
bool awaits_rewrite(Log& log, Position last);

/// Builds the log anew up to the `Forget` at `last`, without the players that it names. The new
/// index goes into the store `index`, and the new snapshots get names that readers pass over. The
/// log stays as it is until the result is published. Throws `StoreError` and `Interrupted`.
std::unique_ptr<Rewrite> stage_erasure(Log& log, Position last, StoreNumber index,
                                       const MaintenancePlan& plan, const Job& job);

/// Once the log no longer awaits the rewrite: puts the staged snapshots in use, unless they have
/// been pruned, and removes all else that was staged.
void settle_staged_data(Log& log);

}  // namespace partylog
