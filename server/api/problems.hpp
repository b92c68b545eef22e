#pragma once

#include <partylog/engine/result.hpp>

#include "server/net/reply.hpp"

namespace partylog::server {

/// The status and code by which clients know a refusal.
Reply refusal(const Result& result);
Reply refusal(Reason reason);

Reply unauthorized(std::string_view message);
/// For a request to the nodes' own route that lacks the cluster's key.
Reply unknown_node();
Reply no_such_route();

}  // namespace partylog::server
