find_package(CLI11 CONFIG REQUIRED)
find_package(SQLite3 REQUIRED)
find_library(hiredis hiredis REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(partylog_bench EXCLUDE_FROM_ALL ${sources} ../support/files.cpp)
partylog_use_internals(partylog_bench)
target_link_libraries(partylog_bench PRIVATE partylog_protocols partylog::c CLI11::CLI11 RocksDB::rocksdb-shared SQLite::SQLite3 ${hiredis})
target_compile_definitions(partylog_bench PRIVATE PARTYLOG_BENCH_DIR="${CMAKE_CURRENT_SOURCE_DIR}"
  PARTYLOG_PROGRAM="$<TARGET_FILE:partylog>")
add_dependencies(partylog_bench partylog)
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)

# The load for the server's benchmarks, as a process of its own.
file(GLOB sources CONFIGURE_DEPENDS load/*.cpp)
add_executable(partylog_load EXCLUDE_FROM_ALL ${sources})
partylog_use_internals(partylog_load)
target_link_libraries(partylog_load PRIVATE partylog_server)
set_target_properties(partylog_load PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(partylog_bench partylog_load)
