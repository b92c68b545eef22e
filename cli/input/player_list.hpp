#pragma once

#include <vector>

#include "cli/input/arguments.hpp"

namespace partylog::cli {

/// The ids of each `--player`, and of the file `--players`, without repeats. Throws `InputError` if
/// there are none, or if a line of the file could mean more than one id.
std::vector<PlayerId> listed_players(const Arguments& arguments);

}  // namespace partylog::cli
