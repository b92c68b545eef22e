#pragma once

#include "server/api/plan.hpp"

namespace partylog::fuzz {

/// Serves `calls` on a new log in which nobody need connect, checks each reply, and returns the
/// log.
std::shared_ptr<Log> answer_all(const std::vector<server::Call>& calls, Rules rules);

}  // namespace partylog::fuzz
