# Of the package that `./dev client` makes, which adds the generated files.
cmake_minimum_required(VERSION 3.16)
project(partylog-client LANGUAGES CXX)

# Only its headers.
find_package(Boost 1.81 REQUIRED CONFIG)

add_library(partylog_client STATIC src/client.cpp src/json_library.cpp)
add_library(partylog::client ALIAS partylog_client)
target_include_directories(partylog_client PUBLIC include)
target_compile_features(partylog_client PUBLIC cxx_std_20)
target_compile_definitions(partylog_client PRIVATE BOOST_ALL_NO_LIB)
target_link_libraries(partylog_client PRIVATE Boost::headers)
set_target_properties(partylog_client PROPERTIES POSITION_INDEPENDENT_CODE ON)

# `find_package` does not know that Beast needs these.
find_package(Threads REQUIRED)
add_executable(partylog_client_example EXCLUDE_FROM_ALL example/main.cpp)
target_link_libraries(partylog_client_example PRIVATE partylog::client Boost::headers Threads::Threads)
