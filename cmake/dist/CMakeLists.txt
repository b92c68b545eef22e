# partylog with its dependencies built from SOURCES and linked statically. `./dev dist` runs this.
cmake_minimum_required(VERSION 3.25)
project(partylog_dist LANGUAGES C CXX)

set(CMAKE_BUILD_TYPE Release)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
foreach(language C CXX)
  set(CMAKE_${language}_FLAGS_RELEASE "-O2 -DNDEBUG -ffile-prefix-map=${SOURCES}/=")
endforeach()
if(WIN32)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj>)
  # This GCC trusts an inline function to spare the registers that its own copy spares, though the
  # linker may take another file's copy.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-ipa-ra>)
  add_link_options(-static)
else()
  add_compile_options(-ffunction-sections -fdata-sections)
  add_link_options(-static-libstdc++ -static-libgcc)
endif()
add_link_options(LINKER:--gc-sections)

string(COMPARE EQUAL ${TARGET_NAME} linux-x64 PARTYLOG_SERVER)
include(libraries.cmake)

# Builds with a copy of one of the compiler's headers, in which each OLD is replaced by its NEW.
function(mend_header name)
  find_file(header ${name} PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES} NO_DEFAULT_PATH NO_CACHE REQUIRED)
  file(READ ${header} text)
  while(ARGN)
    list(POP_FRONT ARGN old new)
    string(FIND "${text}" "${old}" place)
    if(place EQUAL -1)
      message(FATAL_ERROR "${header} no longer has: ${old}")
    endif()
    string(REPLACE "${old}" "${new}" text "${text}")
  endwhile()
  file(GENERATE OUTPUT mended/${name} CONTENT "${text}")
  include_directories(SYSTEM ${PROJECT_BINARY_DIR}/mended)
endfunction()

if(WIN32 AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # This GCC writes a path as UTF-8 but reads one as Latin-1.
  mend_header(bits/fs_path.h
    "_UCvt : std::codecvt<wchar_t, char, std::mbstate_t>" "_UCvt : std::codecvt_utf8_utf16<wchar_t>")
  # Its wait for an atomic can miss the notification, and every `stop_token` uses that. So a waiter
  # checks again under the lock, and a notifier takes the lock.
  mend_header(bits/atomic_wait.h
    "_M_cv.wait(_M_mtx)" "if (__atomic_load_n(__addr, __ATOMIC_SEQ_CST) == __old) _M_cv.wait(_M_mtx)"
    "_M_cv.notify_" "lock_guard<mutex>{_M_mtx}, _M_cv.notify_")
endif()

set(PARTYLOG_CLI ON)
set(PARTYLOG_STRICT ON)
set(PARTYLOG_POSTGRES OFF)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
add_subdirectory(../.. partylog)
add_subdirectory(../../tests/dist tests)
