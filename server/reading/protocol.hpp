#pragma once

#include "server/api/protocol.hpp"

namespace partylog::server::reading {

/// The admin routes that read the log: its feed, and the questions of `Reader`.
Protocol protocol();

}  // namespace partylog::server::reading
