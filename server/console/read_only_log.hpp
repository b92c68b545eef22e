#pragma once

#include <functional>
#include <memory>

#include <partylog/log/log.hpp>

namespace partylog::server::console {

/// `log`, but any write to it throws `UsageError`. Once `is_abandoned` holds, so that nobody waits
/// for the answer any more, reading a frame throws `StoreError`. That is asked from any thread.
std::shared_ptr<Log> read_only(std::shared_ptr<Log> log, std::function<bool()> is_abandoned);

}  // namespace partylog::server::console
