#pragma once

#include "server/api/notice.hpp"

namespace partylog::server::rpc {

/// What `/v1/rpc` sends unasked.
extern const Dialect notifications;

}  // namespace partylog::server::rpc
