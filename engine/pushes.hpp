#pragma once

#include <vector>

#include <partylog/engine/push.hpp>

#include "projections/state.hpp"

namespace partylog {

/// Whom to tell what about `commit`, the last one folded into `state`.
std::vector<Push> pushes_of(const Commit& commit, const State& state);

}  // namespace partylog
