# cmake -DFOLDER=... -DOUTPUT=... -P embed.cmake writes the definition of the console's `assets()`.

file(GLOB_RECURSE paths RELATIVE ${FOLDER} ${FOLDER}/*)
list(FILTER paths INCLUDE REGEX "\\.(html|css|js|svg)$")
foreach(path IN LISTS paths)
  file(READ ${FOLDER}/${path} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND entries "    {\"${path}\", \"${bytes}\"},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"server/console/assets.hpp\"

// NOLINTBEGIN
std::span<const partylog::server::console::Asset> partylog::server::console::assets() {
  static constexpr Asset all[]{
${entries}  };
  return all;
}
// NOLINTEND
")
