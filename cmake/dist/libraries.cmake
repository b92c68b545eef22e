# partylog's dependencies as static libraries, under the names that its find_package calls expect.

foreach(package RocksDB CapnProto Boost OpenSSL fmt tomlplusplus absl zstd CLI11 Catch2 CURL)
  string(TOLOWER ${package} file)
  file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${file}-config.cmake "")
  file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${file}-config-version.cmake "set(PACKAGE_VERSION_COMPATIBLE TRUE)")
endforeach()
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
set(BUILD_SHARED_LIBS OFF)
set(BUILD_TESTING OFF)

function(add_source package subdirectory)
  # Their warnings are not ours to mend.
  string(APPEND CMAKE_CXX_FLAGS_RELEASE " -w")
  add_subdirectory(${SOURCES}/${package}/${subdirectory} ${package} EXCLUDE_FROM_ALL SYSTEM)
endfunction()

# These come from the machine's headers. Only links to them are on the path, since the rest of
# /usr/include would not suit another system.
set(headers ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${headers})
foreach(folder boost catch2 CLI toml++)
  file(CREATE_LINK /usr/include/${folder} ${headers}/${folder} SYMBOLIC)
endforeach()
foreach(name CLI11::CLI11 Catch2::Catch2 tomlplusplus::tomlplusplus)
  add_library(${name} INTERFACE IMPORTED)
  target_include_directories(${name} INTERFACE ${headers})
endforeach()
set(Catch2_VERSION 2)
foreach(name json url)
  file(CONFIGURE OUTPUT boost_${name}.cpp CONTENT "#include <boost/${name}/src.hpp>\n")
  add_library(boost_${name} STATIC EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/boost_${name}.cpp)
  target_include_directories(boost_${name} SYSTEM PUBLIC ${headers})
  add_library(Boost::${name} ALIAS boost_${name})
endforeach()

set(FMT_INSTALL OFF)
add_source(fmtlib .)
set(ABSL_PROPAGATE_CXX_STD ON)
add_source(abseil .)

add_source(utf8proc .)
add_library(partylog::utf8proc ALIAS utf8proc)

set(ZSTD_BUILD_SHARED OFF)
set(ZSTD_BUILD_PROGRAMS OFF)
set(ZSTD_LEGACY_SUPPORT OFF)
set(ZSTD_MULTITHREAD_SUPPORT OFF)
add_source(libzstd build/cmake)
target_include_directories(libzstd_static SYSTEM INTERFACE ${SOURCES}/libzstd/lib)
add_library(zstd::libzstd_shared ALIAS libzstd_static)
add_library(zstd::zstd INTERFACE IMPORTED)
target_link_libraries(zstd::zstd INTERFACE libzstd_static)

# Only the library: its own project would build the schema compiler for the other system.
set(CAPNP_INCLUDE_DIRECTORY ${SOURCES}/capnproto/src)
set(kj arena array common debug encoding exception hash io list memory mutex refcount source-location string
    string-tree table thread time units)
set(capnp any arena blob c++.capnp dynamic layout list message schema schema.capnp schema-loader serialize
    serialize-packed stream.capnp stringify)
list(TRANSFORM kj REPLACE ".+" "${CAPNP_INCLUDE_DIRECTORY}/kj/\\0.c++")
list(TRANSFORM capnp REPLACE ".+" "${CAPNP_INCLUDE_DIRECTORY}/capnp/\\0.c++")
add_library(capnp STATIC EXCLUDE_FROM_ALL ${kj} ${capnp})
add_library(CapnProto::capnp ALIAS capnp)
set_target_properties(capnp PROPERTIES CXX_STANDARD 17 COMPILE_OPTIONS -w)
target_include_directories(capnp SYSTEM PUBLIC ${CAPNP_INCLUDE_DIRECTORY} PRIVATE ${PROJECT_BINARY_DIR}/kj)
# The release of 0.9 lacks this header.
file(CONFIGURE OUTPUT kj/win32-api-version.h CONTENT "#define WIN32_LEAN_AND_MEAN\n")
file(STRINGS ${SOURCES}/capnproto/CMakeLists.txt CapnProto_VERSION REGEX "^set.VERSION ")
string(REGEX MATCH "[0-9.]+" CapnProto_VERSION "${CapnProto_VERSION}")
find_program(CAPNP_EXECUTABLE capnp REQUIRED)
find_program(CAPNPC_CXX_EXECUTABLE capnpc-c++ REQUIRED)
include(${SOURCES}/capnproto/cmake/CapnProtoMacros.cmake)

block()
  set(CMAKE_CXX_STANDARD 17)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 32)
  set(PORTABLE ON)
  # For RocksDB's checksums. Every x86-64 processor since about 2011 has these instructions.
  string(COMPARE EQUAL ${CMAKE_SYSTEM_PROCESSOR} x86_64 FORCE_SSE42)
  set(WITH_ZSTD ON)
  set(WITH_WINDOWS_UTF8_FILENAMES ${WIN32})
  foreach(part GFLAGS LIBURING TESTS TOOLS CORE_TOOLS TRACE_TOOLS BENCHMARK_TOOLS PERF_CONTEXT IOSTATS_CONTEXT)
    set(WITH_${part} OFF)
  endforeach()
  set(ROCKSDB_BUILD_SHARED OFF)
  set(FAIL_ON_WARNINGS OFF)
  set(USE_RTTI ON CACHE STRING "")
  add_source(rocksdb .)
endblock()
file(GLOB windows_port ${SOURCES}/rocksdb/port/win/*.cc)
set_source_files_properties(${windows_port} TARGET_DIRECTORY rocksdb PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(rocksdb SYSTEM INTERFACE ${SOURCES}/rocksdb/include)
add_library(RocksDB::rocksdb-shared ALIAS rocksdb)

# It reads no configuration file and loads no module, wherever the program is copied to.
include(ExternalProject)
set(openssl ${PROJECT_BINARY_DIR}/openssl)
ExternalProject_Add(openssl SOURCE_DIR ${SOURCES}/openssl BINARY_DIR ${openssl} EXCLUDE_FROM_ALL ON
  CONFIGURE_COMMAND perl <SOURCE_DIR>/Configure ${openssl_target} --openssldir=/etc/ssl -O2 -ffunction-sections
    no-autoload-config no-shared no-module no-dso no-engine no-legacy no-tests no-cms no-cmp no-ts no-srp no-dtls
  BUILD_COMMAND make --silent -j2 build_libs
  INSTALL_COMMAND ""
  BUILD_BYPRODUCTS ${openssl}/libcrypto.a ${openssl}/libssl.a)
file(MAKE_DIRECTORY ${openssl}/include)
foreach(part Crypto SSL)
  string(TOLOWER ${part} file)
  add_library(OpenSSL::${part} STATIC IMPORTED GLOBAL)
  set_target_properties(OpenSSL::${part} PROPERTIES IMPORTED_LOCATION ${openssl}/lib${file}.a
    INTERFACE_INCLUDE_DIRECTORIES "${openssl}/include;${SOURCES}/openssl/include")
  add_dependencies(OpenSSL::${part} openssl)
endforeach()
target_link_libraries(OpenSSL::SSL INTERFACE OpenSSL::Crypto)
target_link_libraries(OpenSSL::Crypto INTERFACE "$<$<PLATFORM_ID:Windows>:ws2_32;crypt32;bcrypt>")

if(PARTYLOG_SERVER)
  ExternalProject_Add(curl SOURCE_DIR ${SOURCES}/curl DEPENDS openssl EXCLUDE_FROM_ALL ON
    BINARY_DIR ${PROJECT_BINARY_DIR}/curl
    CMAKE_ARGS -DCMAKE_TOOLCHAIN_FILE=${CMAKE_TOOLCHAIN_FILE} -DCMAKE_BUILD_TYPE=Release --log-level=ERROR
      -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DBUILD_SHARED_LIBS=OFF -DBUILD_CURL_EXE=OFF -DBUILD_TESTING=OFF
      -DHTTP_ONLY=ON -DCURL_ZLIB=OFF -DCURL_USE_LIBSSH2=OFF -DCURL_USE_LIBPSL=OFF -DUSE_LIBIDN2=OFF
      -DCURL_CA_BUNDLE=none -DCURL_CA_PATH=none -DCURL_CA_FALLBACK=ON
      -DOPENSSL_INCLUDE_DIR=${openssl}/include -DCMAKE_C_FLAGS=-I${SOURCES}/openssl/include
      -DOPENSSL_CRYPTO_LIBRARY=${openssl}/libcrypto.a -DOPENSSL_SSL_LIBRARY=${openssl}/libssl.a
    INSTALL_COMMAND ""
    BUILD_BYPRODUCTS ${PROJECT_BINARY_DIR}/curl/lib/libcurl.a)
  add_library(CURL::libcurl STATIC IMPORTED GLOBAL)
  set_target_properties(CURL::libcurl PROPERTIES IMPORTED_LOCATION ${PROJECT_BINARY_DIR}/curl/lib/libcurl.a
    INTERFACE_INCLUDE_DIRECTORIES ${SOURCES}/curl/include INTERFACE_LINK_LIBRARIES OpenSSL::SSL)
  add_dependencies(CURL::libcurl curl)
endif()
