#pragma once

#include "server/api/protocol.hpp"

// partylog's own API: the lines of `partylog apply`, from a player's client.
namespace partylog::server::native {

Protocol protocol();

}  // namespace partylog::server::native
