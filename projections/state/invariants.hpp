#pragma once

#include "projections/state/state.hpp"

// What holds between any two commits, whatever the rules. Both throw `DamageError`.
namespace partylog {

/// Checks the parties that `commit`, which was just folded in, has touched. Cheap.
void check_invariants(const State& state, const Commit& commit);

/// Checks every record, and all that is derived from the records.
void check_invariants(const State& state);

}  // namespace partylog
