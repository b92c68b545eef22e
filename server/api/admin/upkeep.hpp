#pragma once

#include "server/api/plan.hpp"

// The services that prune and erase. docs/server.md has their requests and answers.
namespace partylog::server::admin {

/// The call's `body` is the request, here and in the next.
extern const Service prune_service;
extern const Service erase_service;
/// The call's `key` is the position of an erasure's request.
extern const Service erasure_service;

}  // namespace partylog::server::admin
