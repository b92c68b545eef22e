#pragma once

#include "server/api/socket_protocol.hpp"

namespace partylog::server::native {

/// The first message gives a token, and each later one is a line. It carries the engine's pushes.
extern const SocketProtocol line_socket;
/// The same for a client that asks for changes.
extern const SocketProtocol changes_socket;

}  // namespace partylog::server::native
