#pragma once

#include "server/api/plan.hpp"

namespace partylog::server::rpc {

/// The message of a failure is the error that clients know. Both must outlive the plan.
Plan plan(const Call& call, const ReadContext& context);

}  // namespace partylog::server::rpc
