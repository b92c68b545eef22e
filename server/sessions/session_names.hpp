#pragma once

#include <map>
#include <string>
#include <vector>

#include "projections/state/state.hpp"

// A socket's session is named after its node, so that the log itself says who is connected where.
namespace partylog::server {

std::string new_node_id();
std::string session_name(std::string_view node, std::int64_t count);

/// Empty for a session that is no socket's.
std::string_view node_of(std::string_view session);

/// For each node that has sessions in `state`, what would end them, in an order that depends on the
/// state alone.
std::map<std::string, std::vector<Request>> disconnects_by_node(const State& state);

}  // namespace partylog::server
