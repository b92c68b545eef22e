#pragma once

#include <map>
#include <string>
#include <vector>

#include "projections/state/state.hpp"

// A socket's session is named after its node, so that the log itself says who is connected where.
namespace partylog::server {

std::string new_node_id();

/// Names a socket, or an edge's link, within its node.
enum class SinkId : std::int64_t {};

std::string session_name(std::string_view node, SinkId sink);

/// Empty if the session does not belong to a socket.
std::string_view node_of(std::string_view session);

/// For each node that has sessions in `state`, the `Disconnect` requests that would end them. Their
/// order depends only on the state.
std::map<std::string, std::vector<Request>> disconnects_by_node(const State& state);

}  // namespace partylog::server
