# As a project of its own, this builds the driver and the program from the sources of another
# release, in the folder BASELINE.
if(BASELINE)
  cmake_minimum_required(VERSION 3.25)
  project(partylog_baseline LANGUAGES CXX)
  set(PARTYLOG_CLI ON)
  set(PARTYLOG_SERVER ON)
  set(PARTYLOG_POSTGRES ON)
  add_subdirectory(${BASELINE} partylog)
endif()

add_executable(partylog_driver EXCLUDE_FROM_ALL driver.cpp)
target_link_libraries(partylog_driver PRIVATE partylog::engine)
