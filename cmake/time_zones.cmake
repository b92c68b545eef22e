# cmake -DOUTPUT=... -P time_zones.cmake defines log/platform/time_zones.hpp from this machine's data.

set(folder /usr/share/zoneinfo)
file(STRINGS ${folder}/tzdata.zi zones REGEX "^[ZL] ")
foreach(zone IN LISTS zones)
  string(REGEX REPLACE "^(Z|L [^ ]+) ([^ ]+).*" "\\2" name "${zone}")
  file(READ ${folder}/${name} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND files "    {\"${name}\", \"${bytes}\"sv},\n")
endforeach()

file(STRINGS /usr/share/unicode/cldr/common/supplemental/windowsZones.xml zones REGEX "territory=\"001\"")
foreach(zone IN LISTS zones)
  string(REGEX REPLACE ".*other=(\"[^\"]+\").*type=(\"[^\"]+\").*" "    {\\1, \\2},\n" entry "${zone}")
  string(APPEND names "${entry}")
endforeach()

file(WRITE ${OUTPUT} "#include \"log/platform/time_zones.hpp\"

using namespace std::string_view_literals;

std::map<std::string_view, std::string_view> partylog::platform::zone_files() {
  static constexpr std::pair<std::string_view, std::string_view> all[]{
${files}  };
  return {std::begin(all), std::end(all)};
}

std::map<std::string_view, std::string_view> partylog::platform::windows_zones() {
  return {
${names}  };
}
")
