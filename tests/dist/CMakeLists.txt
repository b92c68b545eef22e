# The tests that need neither a shell nor /proc, for the Windows build.

cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH tests)
file(GLOB sources CONFIGURE_DEPENDS ${tests}/*/*_test.cpp)
foreach(source IN LISTS sources)
  file(STRINGS ${source} needs REGEX "^#include .(tests/support/(shell|faulty_disk|postgres)|fuzz/|server/|sys/)")
  if(NOT needs)
    list(APPEND portable ${source})
  endif()
endforeach()
set(support files naive_lobby naive_model random_play scenario stored_text world)
list(TRANSFORM support REPLACE ".+" "${tests}/support/\\0.cpp")

find_package(Threads REQUIRED)
add_executable(partylog_tests EXCLUDE_FROM_ALL main.cpp ${portable} ${support})
set(PROJECT_SOURCE_DIR ${partylog_SOURCE_DIR})
set(PROJECT_BINARY_DIR ${partylog_BINARY_DIR})
partylog_use_internals(partylog_tests)
target_link_libraries(partylog_tests PRIVATE partylog::replay Catch2::Catch2 RocksDB::rocksdb-shared)
target_compile_definitions(partylog_tests PRIVATE PARTYLOG_TESTS_DIR="${tests}" PARTYLOG_CATCH2_V2)
target_compile_options(partylog_tests PRIVATE -O1)
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Without those two, an object file would be too large for Windows.
set_target_properties(partylog_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 8)
