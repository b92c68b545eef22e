#pragma once

#include "server/api/protocol.hpp"

namespace partylog::server::admin {

/// `/v1/admin/apply`, which runs one line of `partylog apply`.
Protocol protocol();

}  // namespace partylog::server::admin
