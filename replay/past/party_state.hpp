#pragma once

#include "log/json/json.hpp"
#include "projections/state/state.hpp"

namespace partylog {

/// `party`, which is null if it is not open, and the `invites` that lead into it, by id.
json::object party_state_json(const State& state, PartyId id);

}  // namespace partylog
