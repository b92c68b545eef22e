#pragma once

#include <optional>

#include "projections/state/state.hpp"

namespace partylog {

/// The request of `commit`, which was made in `recorded`, as its sender would have made it in
/// `forked`: with that state's party, invite, code, entry, ticket, token and version. Empty if it
/// has lost its meaning, because it is about something that has no counterpart there.
std::optional<Request> carry_over(const Commit& commit, const State& recorded, const State& forked);

}  // namespace partylog
