#pragma once

// What a player may be told of the log.

#include <optional>
#include <vector>

#include "log/json/json.hpp"
#include "replay/narration/narrator.hpp"

namespace partylog {

/// `event` with no more than the game showed `viewer`, who was in `party` just before it. Empty if
/// they were shown nothing, which also holds for any kind of event that is not listed here.
std::optional<ShownEvent> shown_to(const PlayerId& viewer, std::optional<PartyId> party,
                                   const Event& event);
std::optional<ShownCommit> shown_to(const PlayerId& viewer, std::optional<PartyId> party,
                                    const Commit& commit);

/// The leader who disbands their party in `commit`, as its members are told; else empty.
PlayerId disbander_in(const Commit& commit);

/// `reason` without what it would tell of blocks, friendships and private parties.
Reason as_shown(Reason reason);

json::object shown_json(const ShownCommit& commit);
/// Safe on a terminal. `say` must be a narrator for the player.
std::string to_sentence(const ShownCommit& commit, const Narrator& say);

}  // namespace partylog
