#pragma once

#include <cstdint>

#include "cli/input/arguments.hpp"

namespace partylog::cli {

/// `apply --server`. It sends a line at a time, and returns how many were invalid.
std::int64_t apply_by_server(const Arguments& arguments);

}  // namespace partylog::cli
