#pragma once

#include <string>
#include <string_view>

namespace partylog {

/// One zstd frame, with a checksum.
std::string compress(std::string_view bytes);

/// Throws `Undecodable`.
std::string decompress(std::string_view bytes);

}  // namespace partylog
