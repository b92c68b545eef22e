#pragma once

#include "projections/state/state.hpp"

namespace partylog {

/// Folds in the next commit. It consults no rule, clock or hook, so a log gives the same state
/// under every release. Throws `DamageError` if the commit cannot follow the state, which is then
/// of no further use.
void evolve(State& state, const Commit& commit);

}  // namespace partylog
