# A project of its own, to copy from:
#   cmake -B build -DCMAKE_PREFIX_PATH=WHERE_PARTYLOG_IS && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.25)
project(partylog_examples LANGUAGES CXX)
enable_testing()

set(PARTYLOG_URL "" CACHE STRING "A git URL to build partylog from, in place of an installed one")
if(PARTYLOG_URL)
  include(FetchContent)
  FetchContent_Declare(partylog GIT_REPOSITORY ${PARTYLOG_URL} GIT_TAG main)
  FetchContent_MakeAvailable(partylog)
else()
  find_package(partylog 0.3 REQUIRED)
endif()

# example(NAME OUTPUT COMMAND...) runs in an empty directory, and passes if it prints OUTPUT.
function(example name output)
  add_test(NAME ${name} COMMAND sh -c [[rm -rf "$0" && mkdir -p "$0" && cd "$0" && "$@" && echo done]]
                                runs/${name} ${ARGN})
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${output}.*done")
endfunction()

add_executable(first_party first_party.cpp)
target_link_libraries(first_party PRIVATE partylog::engine)
example(first_party "\"type\":\"invited\".*same party: true" $<TARGET_FILE:first_party>)

add_executable(game_loop game_loop.cpp)
target_link_libraries(game_loop PRIVATE partylog::engine)
example(game_loop
  "vetoed.*alice shoots bob: no damage.*alice shoots carol: hit.*restarts.*alice shoots bob: no damage.*carol is sent to match"
  $<TARGET_FILE:game_loop>)

add_executable(lobby lobby.cpp)
target_link_libraries(lobby PRIVATE partylog::engine)
example(lobby
  "bob sees party 1.*mallory is out.*banned.*bob lets in dave.*ready check passed.*dave plays docks at game-7.*carol plays docks.*dave: victory.*open again with 3 of 4.*the rematch has 3"
  $<TARGET_FILE:lobby>)

add_executable(teammates teammates.cpp)
target_link_libraries(teammates PRIVATE partylog::engine)
example(teammates "alice and bob: 2.alice and carol: 1.bob and carol: 1" $<TARGET_FILE:teammates>)

add_executable(unit_test unit_test.cpp)
target_link_libraries(unit_test PRIVATE partylog::replay)
example(unit_test "2m of grace ran out" $<TARGET_FILE:unit_test>)

add_executable(support support.cpp)
target_link_libraries(support PRIVATE partylog::replay)
example(support
  "same party: true.*xXBobXx is bob.*kicked.*played with alice.*page 2.*a case of [1-9].*sound: true.*same party: false"
  $<TARGET_FILE:support>)

find_package(Python3 REQUIRED)
add_custom_target(c_library ALL DEPENDS partylog::c)
example(python "to bob: invited.*same party: True"
  ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR}/party.py $<TARGET_FILE:partylog::c>)
