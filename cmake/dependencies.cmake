include(CMakeFindDependencyMacro)

# Debian's Cap'n Proto package fails in a project without C, on a probe for a library that it then
# never links. An answer given beforehand skips the probe.
set(FOUND_LIBATOMIC TRUE)

find_dependency(Threads)
find_dependency(RocksDB CONFIG)
find_dependency(CapnProto CONFIG)
find_dependency(Boost 1.81 CONFIG COMPONENTS json)
find_dependency(OpenSSL 3 COMPONENTS Crypto)
find_dependency(fmt CONFIG)
find_dependency(tomlplusplus CONFIG)
find_dependency(absl CONFIG)
find_dependency(zstd CONFIG)
# Debian 12 has no CMake package for it.
if(NOT TARGET partylog::utf8proc)
  find_path(utf8proc_INCLUDE_DIR utf8proc.h REQUIRED)
  find_library(utf8proc_LIBRARY utf8proc REQUIRED)
  add_library(partylog::utf8proc UNKNOWN IMPORTED)
  set_target_properties(partylog::utf8proc PROPERTIES
    IMPORTED_LOCATION ${utf8proc_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${utf8proc_INCLUDE_DIR})
endif()
if(PARTYLOG_POSTGRES)
  find_dependency(PostgreSQL)
endif()
