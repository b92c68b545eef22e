#pragma once

#include "server/api/protocol.hpp"

namespace partylog::server {

/// The owner's end of its links: the route that edges connect to, and the services that only they
/// call.
Protocol edge_protocol();

}  // namespace partylog::server
