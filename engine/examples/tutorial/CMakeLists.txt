# The program of docs/tutorial.md.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES CXX)

# The target is there already if partylog is a part of the same build.
if(NOT TARGET partylog::engine)
  find_package(partylog REQUIRED)
endif()

add_executable(game game.cpp)
target_link_libraries(game PRIVATE partylog::engine)
