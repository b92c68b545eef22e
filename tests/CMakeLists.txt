find_package(Catch2 CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
include(Catch)

file(GLOB sources CONFIGURE_DEPENDS */*_test.cpp support/*.cpp)
add_executable(partylog_tests ${sources})
partylog_use_internals(partylog_tests)
target_link_libraries(partylog_tests PRIVATE partylog_fuzz_targets Catch2::Catch2 rapidcheck RocksDB::rocksdb-shared)
target_compile_definitions(partylog_tests PRIVATE
  PARTYLOG_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}"
  PARTYLOG_PROGRAM_DIR="$<TARGET_FILE_DIR:partylog>"
  $<$<VERSION_LESS:${Catch2_VERSION},3>:PARTYLOG_CATCH2_V2>)
# Optimising the tests' own code would cost more time than it saves.
target_compile_options(partylog_tests PRIVATE -O0)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(partylog_tests partylog)
# The limit only ends a hang: under a sanitizer the longest test takes over three minutes.
catch_discover_tests(partylog_tests PROPERTIES TIMEOUT 600)

if(PARTYLOG_BENCH)
  add_subdirectory(bench)
endif()
