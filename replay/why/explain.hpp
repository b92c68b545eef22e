#pragma once

#include <partylog/replay/history.hpp>
#include <partylog/replay/page.hpp>
#include <partylog/replay/why.hpp>

#include "replay/past/commit_cache.hpp"
#include "replay/past/cut_short.hpp"

namespace partylog {

/// `why`, for the filter's `player` and window.
SoundPart<Page<Explanation>> explain(Log& log, const Filter& filter, const TimeZone& zone,
                                     Recipient recipient);
SoundPart<Page<Explanation>> explain(CommitCache& commits, const Filter& filter,
                                     const TimeZone& zone, Recipient recipient);

}  // namespace partylog
