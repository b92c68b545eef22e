#pragma once

#include "server/api/protocol.hpp"
#include "server/net/connection.hpp"
#include "server/routing/io_thread.hpp"

namespace partylog::server {

/// Makes `connection` a WebSocket, which is served from then on until it closes. Its player has a
/// session in the log meanwhile. Its requests are run one at a time, in order. It is closed when
/// the player's token ends, unless the client has sent a new one.
Task<> serve_socket(IoThread& io, Connection& connection, Upgrade upgrade);

}  // namespace partylog::server
