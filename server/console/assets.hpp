#pragma once

#include <span>
#include <string_view>

namespace partylog::server::console {

struct Asset {
  /// Within the folder `assets`.
  std::string_view path;
  std::string_view content;
};

/// The files of the web application, which the build puts into the program.
std::span<const Asset> assets();

}  // namespace partylog::server::console
