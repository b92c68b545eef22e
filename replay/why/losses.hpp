#pragma once

// The texts of these have no last full stop.

#include <partylog/replay/why.hpp>

#include "replay/why/context.hpp"

namespace partylog {

/// What `event` cost the player other than their seat: the lead, an invite, a request, a place in
/// the queue, a match or a ready check. Empty if it cost them nothing.
std::optional<Explanation> explain_loss(const Question& question, const Commit& commit,
                                        const Event& event);

/// All that the player was waiting for at `time`. `is_at_end` says that the log ends there.
std::vector<Explanation> explain_waits(const Question& question, Time time, bool is_at_end);

}  // namespace partylog
