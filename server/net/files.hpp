#pragma once

#include <string>

namespace partylog::server {

/// Up to `most` bytes of a file that a flag names. Throws an `InputError` that says why it cannot
/// be read.
std::string file_start(const std::string& path, std::size_t most);

}  // namespace partylog::server
