cmake_minimum_required(VERSION 3.25)
# Debian's Cap'n Proto package looks for libatomic with the C compiler.
project(partylog VERSION 0.1.0 LANGUAGES C CXX)

option(PARTYLOG_CLI "Build the partylog program" ${PROJECT_IS_TOP_LEVEL})
option(PARTYLOG_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PARTYLOG_BENCH "Offer the benchmarks, which need SQLite and hiredis" OFF)
option(PARTYLOG_FUZZ "Build the libFuzzer program, as the fuzz preset does" OFF)

include(cmake/dependencies.cmake)
include(cmake/library.cmake)

add_subdirectory(log)
add_subdirectory(projections)
add_subdirectory(engine)
add_subdirectory(replay)
if(PARTYLOG_CLI)
  add_subdirectory(cli)
endif()
if(PARTYLOG_TESTS)
  enable_testing()
  add_subdirectory(fuzz)
  add_subdirectory(tests)
endif()
