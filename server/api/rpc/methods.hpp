#pragma once

#include "server/api/plan.hpp"

namespace partylog::server::rpc {

/// A failed reply's message is the error text that clients expect. Both arguments must outlive the
/// plan.
Plan plan(const Call& call, const ReadContext& context);

}  // namespace partylog::server::rpc
