#pragma once

#include "server/api/plan.hpp"

namespace partylog::server::native {

/// The call's `body` is a command, a query, or a message to the player's party. A `tag` in it is
/// ignored.
extern const Service line_service;

/// It is valid both as an answer and as problem JSON.
Reply invalid_line(std::string_view message);

}  // namespace partylog::server::native
