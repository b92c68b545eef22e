#pragma once

// Searches among the listed parties.

#include <partylog/projections/view.hpp>

#include "projections/state/state.hpp"

namespace partylog {

/// Whether a block hides the party from whoever searches. An empty one hides nothing.
using Hides = std::function<bool(const Party& party)>;

/// Hides the parties of the `blocked`, and of those whom `blocks`, which may be null, keeps apart
/// from `player`. The arguments must outlive the result.
Hides blocked_for(const std::optional<PlayerId>& player, const std::vector<PlayerId>& blocked,
                  const View::Blocks* blocks);

/// Throws `InputError` if it is past a limit.
void validate(const PartySearch& search);

/// Asks `hides` only about parties that would be listed, in their order, and leaves
/// `search.blocked` to it.
std::vector<Listing> find_parties(const State& state, const PartySearch& search,
                                  const Hides& hides);

/// Where `quick_join` would take `player`: never back to the party that they have just left.
std::optional<PartyId> party_to_join(const State& state, const PlayerId& player,
                                     const TextMap& tags, const Hides& hides);

}  // namespace partylog
