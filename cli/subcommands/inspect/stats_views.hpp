#pragma once

#include "cli/subcommand.hpp"

namespace partylog::cli {

/// `stats --by`
Exit stats_by_group(const Arguments& arguments);
/// `stats --unusual`
Exit stats_of_spikes(const Arguments& arguments);

}  // namespace partylog::cli
