#pragma once

#include "server/api/notice.hpp"

namespace partylog::server::http {

/// What `/v1/ws` sends.
extern const Dialect events;

}  // namespace partylog::server::http
