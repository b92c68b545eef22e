#pragma once

#include <memory>

#include <partylog/log/log.hpp>

#include "server/config.hpp"

namespace partylog::server {

/// Serves `log`, which is `location` opened for writing, until SIGTERM or SIGINT. SIGHUP has it
/// read its keys and its certificates again. Throws `InputError` for a config that cannot work, and
/// `StoreError` when the log fails.
void serve(const Location& location, const std::shared_ptr<Log>& log, const Config& config);

/// As `serve`, but as one of the nodes that share a realm. It keeps running through a database
/// outage.
void serve_in_cluster(const Location& realm, const Config& config);

}  // namespace partylog::server
