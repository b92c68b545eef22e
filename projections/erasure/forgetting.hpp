#pragma once

#include "projections/state/state.hpp"

namespace partylog {

/// Folds in `Forgotten`. Afterwards the state is the same whether or not the commits before it have
/// been rewritten, which is what lets the writer and its standbys carry on. Throws `DamageError`.
void forget_players(State& state, Position through);

}  // namespace partylog
