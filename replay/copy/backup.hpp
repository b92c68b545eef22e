#pragma once

#include <functional>

#include <partylog/replay/copies.hpp>

#include "log/store/store.hpp"

namespace partylog {

/// As `backup_until`. It calls `stage` for each attempt, and starts again if a writer prunes what
/// it was about to read.
Copy back_up(Log& log, const std::function<std::unique_ptr<Staging>()>& stage, const Moment& moment,
             const Progress& progress);

}  // namespace partylog
