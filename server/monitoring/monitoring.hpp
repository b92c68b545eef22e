#pragma once

#include "server/api/protocol.hpp"

namespace partylog::server::monitoring {

/// The health check and the metrics.
Protocol protocol();

}  // namespace partylog::server::monitoring
