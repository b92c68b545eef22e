#pragma once

#include <partylog/log/rules.hpp>

namespace partylog {

/// Throws an `InputError` that names the queue and the rule, if one makes no sense.
void check_queues(const Rules& rules);

}  // namespace partylog
