#pragma once

// What Windows lacks. cmake/time_zones.cmake defines these from tzdata and the Unicode CLDR.

#include <map>
#include <string_view>

namespace partylog::platform {

/// The content of each zone's file, by a name such as `Europe/Oslo`.
std::map<std::string_view, std::string_view> zone_files();

/// The name of each zone, by what Windows calls it.
std::map<std::string_view, std::string_view> windows_zones();

}  // namespace partylog::platform
