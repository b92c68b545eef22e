#pragma once

#include <vector>

#include <partylog/engine/push.hpp>

#include "projections/state/state.hpp"

namespace partylog {

/// Appends the pushes for `commit`, which must be the last one folded into `state`.
void add_pushes(const Commit& commit, const State& state, std::vector<Push>& pushes);

}  // namespace partylog
