#pragma once

#include "server/console/console.hpp"

namespace partylog::cli {

/// The console's `Config::run`. It offers only the subcommands that read and show no secret, and
/// none of their flags that names a file.
bool run_console_query(const Location& location, std::shared_ptr<Log> log,
                       const server::console::Query& query, const server::console::Output& output);

}  // namespace partylog::cli
