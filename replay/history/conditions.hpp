#pragma once

// The conditions of a filter that can be checked on one commit alone.

#include <partylog/replay/history.hpp>

#include "projections/index/occurrences.hpp"

namespace partylog {

/// With `event` and `cause` as JSON spells them. Throws `InputError`.
Filter validated(Filter filter);

/// Whether `commit` meets all conditions but `player`, `party` and the positions.
bool meets_conditions(const Commit& commit, const Filter& filter);

/// Whether `filter` has a condition on what a commit holds, `refused` aside.
bool asks_for_content(const Filter& filter);

/// Whether `topic` is one that `event`, `cause` or `reason` asks for. Without those, every topic
/// is.
bool asks_for(const Filter& filter, Topic topic);

/// Whether some of the counted refusals may be within the filter's window.
bool is_in_window(const RefusalsCounted& counted, const Filter& filter);

/// Null unless the commit counts refusals.
const RefusalsCounted* counts_in(const Commit& commit);

/// Whether `at` passes `since` and `until`.
bool is_in_window(Time at, const Filter& filter);

/// How far `at` is from the middle of the window. It is 0 unless the window has both ends.
Duration distance_from_middle(Time at, const Filter& filter);

}  // namespace partylog
