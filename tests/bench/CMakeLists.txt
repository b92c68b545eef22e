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
