#pragma once

#include "server/api/plan.hpp"

// The calls that sockets make, whatever their protocol.
namespace partylog::server {

/// For both, the call's `key` is the session. The `body` of a connect is the player's name.
extern const Service connect_service;
extern const Service disconnect_service;

/// A heartbeat, if the player is in a party.
extern const Service pong_service;

/// The call's `key` is a socket ticket, and the reply's body is the token that it stands for.
extern const Service redeem_service;

}  // namespace partylog::server
