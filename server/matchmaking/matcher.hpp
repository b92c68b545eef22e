#pragma once

#include <vector>

#include "projections/state/state.hpp"

// The built-in matcher.
namespace partylog::server {

/// Throws an `InputError` if `request` would queue an entry that this matcher could never match.
void check_matchable(const Request& request, const State& state);

/// Finds the matches among `entries`, which must be oldest first. Each entry in turn gets the
/// largest match that it can, with the oldest partners, from its own region if that has enough. A
/// match is named by the id of its oldest entry.
std::vector<Match> find_matches(const std::vector<const Entry*>& entries);

}  // namespace partylog::server
