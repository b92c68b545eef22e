#pragma once

#include <vector>

#include "projections/state/state.hpp"

// The built-in matcher.
namespace partylog::server {

/// Throws an `InputError` if `request` would queue an entry that this matcher could never match.
void check_matchable(const Request& request, const State& state);

/// The matches that `entries` allow, which come oldest first. Each entry in turn gets the largest
/// one that it can, with the oldest company, from its own region if that is enough. A match is
/// named by the id of its oldest entry.
std::vector<Match> find_matches(const std::vector<const Entry*>& entries);

}  // namespace partylog::server
