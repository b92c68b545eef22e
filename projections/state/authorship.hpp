#pragma once

// Who wrote a party's data, tags and settings, so that an erasure can tell even after a prune. Only
// a leader writes them, so the state records an author only once the lead has passed on.

#include <functional>
#include <string_view>

#include "projections/state/state.hpp"

namespace partylog {

/// Call just before the lead passes on.
void credit_leader(PartyRecord& party);

// These take what has just been written away from its former authors.
void drop_credit(PartyRecord& party, const DataChanged& changed);
void drop_credit_for_settings(PartyRecord& party);

/// Visits each key and value of the party's data and tags, and each text of its settings.
void for_each_authored(const PartyRecord& party,
                       const std::function<void(const PlayerId& author, std::string_view)>& visit);

}  // namespace partylog
