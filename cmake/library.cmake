# partylog_library(NAME SOURCES...) builds the current folder as partylog::NAME.
# <partylog/NAME/x.hpp> is public; "NAME/x.hpp" is for this project alone.
function(partylog_library name)
  add_library(partylog_${name} STATIC ${ARGN})
  add_library(partylog::${name} ALIAS partylog_${name})
  target_compile_features(partylog_${name} PUBLIC cxx_std_20)
  target_compile_options(partylog_${name} PRIVATE ${PARTYLOG_LIBRARY_FLAGS})
  target_include_directories(partylog_${name} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  # Fit to go into a shared library, such as a game's plug-in, without slowing its own calls.
  set_target_properties(partylog_${name} PROPERTIES
    EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  partylog_use_internals(partylog_${name})
endfunction()

# partylog_precompile(TARGET HEADERS...) names what most of a target's files include.
function(partylog_precompile target)
  if(PARTYLOG_PRECOMPILE)
    target_precompile_headers(${target} PRIVATE ${ARGN})
  endif()
endfunction()

# Gives a target the private headers, and the libraries that those include.
function(partylog_use_internals target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_include_directories(${target} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)
  partylog_precompile(${target}
    <deque> <filesystem> <future> <set> <boost/unordered/unordered_flat_map.hpp> <fmt/ranges.h> [["log/json/json.hpp"]])
  # So that a new reason or cause cannot be left out of a switch.
  target_compile_options(${target} PRIVATE -Werror=switch)
  # On Windows, the other semaphore of GCC 12 can miss its wake-up, and stopping a thread then hangs.
  target_compile_definitions(${target} PRIVATE $<$<PLATFORM_ID:Windows>:_GLIBCXX_USE_POSIX_SEMAPHORE>)
  target_link_libraries(${target} PRIVATE absl::btree absl::hash Boost::json fmt::fmt OpenSSL::Crypto Threads::Threads)
endfunction()

# Compiles a schema of the current folder, to be included as "FOLDER/FILE.h".
function(partylog_schema target file)
  set(CAPNPC_SRC_PREFIX ${PROJECT_SOURCE_DIR})
  set(CAPNPC_OUTPUT_DIR ${PROJECT_BINARY_DIR}/generated)
  file(MAKE_DIRECTORY ${CAPNPC_OUTPUT_DIR})
  capnp_generate_cpp(sources headers ${file})
  target_sources(${target} PRIVATE ${sources} ${headers})
  target_link_libraries(${target} PRIVATE CapnProto::capnp)
  if(CapnProto_VERSION VERSION_LESS 0.10)
    target_compile_options(${target} PRIVATE "SHELL:-include ${PROJECT_SOURCE_DIR}/log/codec/old_capnp.hpp")
  endif()
  add_custom_target(${target}_schema DEPENDS ${headers})
  add_dependencies(${target} ${target}_schema)
endfunction()
