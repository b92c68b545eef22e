#pragma once

#include "server/net/beast.hpp"
#include "server/site.hpp"

namespace partylog::server::rpc {

/// Serves `/v1/rpc` until the socket has closed. Requests are run one at a time, in order.
Task<> converse(Site& site, Tcp::socket connection, const WebRequest& upgrade);

}  // namespace partylog::server::rpc
