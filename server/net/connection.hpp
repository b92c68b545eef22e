#pragma once

#include "server/site.hpp"

namespace partylog::server {

/// Serves one client, over HTTP and then perhaps a WebSocket, until it has gone.
Task<> attend(Site& site, Tcp::socket socket, LiveCounter::Mark mark);

/// Tells a client that there is no room for it, without waiting.
void turn_away(Tcp::socket socket);

}  // namespace partylog::server
