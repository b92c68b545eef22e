partylog_library(log
  codec/columns.cpp
  codec/compression.cpp
  codec/encoding.cpp
  codec/hash.cpp
  codec/layout.cpp
  codec/message.cpp
  codec/packing.cpp
  cursor.cpp
  describe/events.cpp
  describe/names.cpp
  ids.cpp
  json/json.cpp
  json/json_reader.cpp
  json/json_writer.cpp
  presets.cpp
  store/commit_reader.cpp
  store/frame.cpp
  store/location.cpp
  store/memory/derived.cpp
  store/memory/memory_log.cpp
  store/opening.cpp
  store/postgres/database.cpp
  store/postgres/derived_rows.cpp
  store/postgres/error_codes.cpp
  store/postgres/lease.cpp
  store/postgres/membership.cpp
  store/postgres/new_frames.cpp
  store/postgres/postgres_log.cpp
  store/postgres/realm.cpp
  store/postgres/sorted_rows.cpp
  store/postgres/staging.cpp
  store/postgres/upkeep.cpp
  store/read_ahead.cpp
  store/rocks/database.cpp
  store/rocks/derived_files.cpp
  store/rocks/disk/directory.cpp
  store/rocks/disk/encrypted_disk.cpp
  store/rocks/disk/file_system.cpp
  store/rocks/disk/files.cpp
  store/rocks/disk/log_files.cpp
  store/rocks/disk/pinned_directory.cpp
  store/rocks/disk/pinned_reads.cpp
  store/rocks/disk/torn_tail.cpp
  store/rocks/head_marker.cpp
  store/rocks/ingestion.cpp
  store/rocks/replaced_files.cpp
  store/rocks/rocks_log.cpp
  store/rocks/secondary.cpp
  store/rocks/sorted_database.cpp
  store/rocks/staging.cpp
  text/line_reader.cpp
  text/text.cpp
  text/time.cpp
)
partylog_schema(partylog_log schema.capnp)
target_link_libraries(partylog_log PRIVATE RocksDB::rocksdb-shared absl::strings absl::time zstd::libzstd_shared
  partylog::utf8proc)
set_source_files_properties(describe/names.cpp PROPERTIES COMPILE_DEFINITIONS PARTYLOG_RELEASE="${PROJECT_VERSION}")

if(WIN32)
  add_custom_command(OUTPUT time_zones.cpp DEPENDS ../cmake/time_zones.cmake /usr/share/zoneinfo/tzdata.zi
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=time_zones.cpp -P ${PROJECT_SOURCE_DIR}/cmake/time_zones.cmake)
  target_sources(partylog_log PRIVATE platform/windows.cpp time_zones.cpp)
  # So that the macros of windows.h reach no other file.
  set_source_files_properties(platform/windows.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
else()
  target_sources(partylog_log PRIVATE platform/posix.cpp)
endif()

if(PARTYLOG_POSTGRES)
  target_sources(partylog_log PRIVATE store/postgres/connecting.cpp store/postgres/connection.cpp)
  target_link_libraries(partylog_log PRIVATE PostgreSQL::PostgreSQL)
else()
  target_sources(partylog_log PRIVATE store/postgres/without_libpq.cpp)
endif()
