cmake_minimum_required(VERSION 3.16)
project(driver LANGUAGES CXX)

add_subdirectory(partylog-client-cpp client)
target_compile_options(partylog_client PRIVATE -O2 -fno-exceptions -fno-rtti -Wall -Wextra -Wconversion -Werror)

find_package(Threads REQUIRED)
add_executable(driver driver.cpp)
target_include_directories(driver PRIVATE partylog-client-cpp)
target_link_libraries(driver PRIVATE partylog::client Threads::Threads)
add_dependencies(driver partylog_client_example)
