#pragma once

#include <functional>

#include "server/console/console.hpp"
#include "server/console/log_pool.hpp"
#include "server/net/reply.hpp"

namespace partylog::server::console {

/// Runs `query` on the calling thread, and makes a response of what it prints or throws. Without a
/// subcommand, the answer is the log's extent. It gives up once `is_abandoned` holds.
Response answer(const Config& config, LogPool& pool, Query query,
                const std::function<bool()>& is_abandoned);

}  // namespace partylog::server::console
