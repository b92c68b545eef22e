find_package(Catch2 CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
include(Catch)

file(GLOB sources CONFIGURE_DEPENDS */*_test.cpp support/*.cpp)
if(NOT PARTYLOG_INSTALL)
  list(FILTER sources EXCLUDE REGEX /package_test.cpp$)
endif()
if(NOT PARTYLOG_SERVER)
  list(FILTER sources EXCLUDE REGEX /tests/server/)
endif()
if(NOT PARTYLOG_POSTGRES)
  list(FILTER sources EXCLUDE REGEX "/postgres(_faults)?_test.cpp$")
endif()
add_executable(partylog_tests ${sources})
partylog_use_internals(partylog_tests)
target_link_libraries(partylog_tests PRIVATE partylog_fuzz_targets partylog::c Catch2::Catch2 rapidcheck RocksDB::rocksdb-shared
  zstd::libzstd_shared)
target_compile_definitions(partylog_tests PRIVATE
  PARTYLOG_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}"
  PARTYLOG_PROGRAM_DIR="$<TARGET_FILE_DIR:partylog>"
  PARTYLOG_COMPILER="${CMAKE_CXX_COMPILER}"
  $<$<BOOL:${PARTYLOG_POSTGRES}>:PARTYLOG_POSTGRES>
  $<$<VERSION_LESS:${Catch2_VERSION},3>:PARTYLOG_CATCH2_V2>)
# Optimising the tests' own code would cost more time than it saves.
target_compile_options(partylog_tests PRIVATE -O0)
partylog_precompile(partylog_tests support/catch.hpp support/world.hpp)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
# The limit only ends a hang: under a sanitizer a test can take minutes.
set(properties TIMEOUT 600 SKIP_REGULAR_EXPRESSION "This test cannot run here:")
catch_discover_tests(partylog_tests TEST_SPEC "~[threads]~[.]" PROPERTIES ${properties})
catch_discover_tests(partylog_tests TEST_SPEC "[threads]" PROPERTIES ${properties} LABELS threads)

if(PARTYLOG_SERVER)
  target_link_libraries(partylog_tests PRIVATE partylog_server)
  # These use clients that are not ours. Debian keeps the ws package in that folder.
  file(GLOB scripts CONFIGURE_DEPENDS server/*.test.js console/*.test.js)
  if(NOT PARTYLOG_POSTGRES)
    list(FILTER scripts EXCLUDE REGEX "/(cluster|cluster_faults|cluster_backend|failover|leftovers|realms|pages_live).test.js$")
  endif()
  # The arguments after `script` change its environment.
  function(add_script_test name script)
    add_test(NAME "${name}" COMMAND node ${script})
    set(environment "PATH=path_list_prepend:${PROJECT_BINARY_DIR}" "NODE_PATH=path_list_append:/usr/share/nodejs" ${ARGN})
    set_tests_properties("${name}" PROPERTIES TIMEOUT 600 LABELS threads ENVIRONMENT_MODIFICATION "${environment}")
  endfunction()
  foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    cmake_path(GET script PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    add_script_test("${folder}: ${name}" ${script})
  endforeach()
  foreach(name pages_party pages_player)
    add_script_test("console: ${name} beside serve" ${CMAKE_CURRENT_SOURCE_DIR}/console/${name}.test.js
      PARTYLOG_CONSOLE_LOGS=set:served)
  endforeach()
  if(PARTYLOG_POSTGRES)
    foreach(name answers pages_overview pages_party pages_player pages_what_if)
      add_script_test("console: ${name} on PostgreSQL" ${CMAKE_CURRENT_SOURCE_DIR}/console/${name}.test.js
        PARTYLOG_CONSOLE_LOGS=set:postgres)
    endforeach()
  endif()
endif()

# For the linters. The tests build the examples against the installed package.
file(GLOB examples CONFIGURE_DEPENDS ../engine/examples/*.cpp)
add_library(partylog_examples OBJECT EXCLUDE_FROM_ALL ${examples})
target_link_libraries(partylog_examples PRIVATE partylog::replay)
set_target_properties(partylog_examples PROPERTIES UNITY_BUILD OFF)
add_subdirectory(../engine/examples/tutorial tutorial)  # tutorial.test.js runs this one.

if(PARTYLOG_BENCH)
  add_subdirectory(bench)
endif()
