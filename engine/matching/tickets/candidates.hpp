#pragma once

#include "engine/matching/tickets/match_search.hpp"
#include "projections/state/state.hpp"

namespace partylog {

/// For a log without queues. Throws an `InputError` if `request` would queue an entry that the
/// matcher could never match.
void check_matchable(const Request& request, const State& state);

/// Empty if the matcher could never match it.
std::optional<Candidate> candidate_for(const Entry& entry, const State& state);

}  // namespace partylog
