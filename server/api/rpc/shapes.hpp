#pragma once

#include "server/api/plan.hpp"

// The JSON of the RPC protocol: fields may be added, never changed.
namespace partylog::server::rpc {

/// These clients take party and ticket ids for opaque strings.
std::string opaque(Counter auto id) { return std::to_string(number(id)); }

json::object snapshot_shape(const Party& party, const std::vector<PlayerId>& invited);

/// With its token, so only for the owner of `ticket`, which is matched.
json::object handoff_shape(const Ticket& ticket);

}  // namespace partylog::server::rpc
