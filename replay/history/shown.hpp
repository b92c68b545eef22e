#pragma once

#include <optional>

#include "log/json/json.hpp"

namespace partylog {

/// `event` with no more than the game showed `viewer`, who was in `party` just before it. Empty if
/// they were shown nothing, which also holds for any kind of event that is not listed here.
std::optional<json::object> shown_to(const PlayerId& viewer, std::optional<PartyId> party,
                                     const Event& event);

/// `refusal` without what it would tell of blocks, friendships and private parties.
Refusal as_shown(Refusal refusal);

}  // namespace partylog
