#pragma once

// Keeps the built-in matcher's entries the same as the state's.

#include "projections/state/state.hpp"
#include "server/matchmaking/matcher.hpp"

namespace partylog::server {

/// Throws an `InputError` if `request` would queue an entry that the matcher could never match.
void check_matchable(const Request& request, const State& state);

void add_all_entries(Matcher& matcher, const State& state);
/// `state` is that just after `commit`.
void feed(Matcher& matcher, const Commit& commit, const State& state);

/// As `Matcher::match_next`. Unless the rules allow it, it passes over entries with an offline
/// player.
std::optional<Match> match_next(Matcher& matcher, const State& state);

}  // namespace partylog::server
