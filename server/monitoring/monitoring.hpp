#pragma once

#include "server/api/protocol.hpp"
#include "server/context.hpp"
#include "server/writer/policy.hpp"

namespace partylog::server::monitoring {

/// `/v1/healthz` and `/metrics`. `policy` may be null. Both must outlive the routes.
Protocol protocol(const ServerContext& context, const Policy* policy);

}  // namespace partylog::server::monitoring
