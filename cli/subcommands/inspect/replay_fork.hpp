#pragma once

#include "cli/subcommand.hpp"

namespace partylog::cli {

/// `replay --fork`
Exit replay_fork(const Arguments& arguments);

}  // namespace partylog::cli
