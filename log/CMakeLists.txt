partylog_library(log
  commit_reader.cpp
  cursor.cpp
  encoding.cpp
  frame.cpp
  hash.cpp
  json.cpp
  json_reader.cpp
  layout.cpp
  line_reader.cpp
  location.cpp
  memory_log.cpp
  message.cpp
  names.cpp
  opening.cpp
  postgres/database.cpp
  postgres/derived_rows.cpp
  postgres/error_codes.cpp
  postgres/lease.cpp
  postgres/postgres_log.cpp
  postgres/realm.cpp
  postgres/roll.cpp
  postgres/staging.cpp
  presets.cpp
  read_ahead.cpp
  rocks/database.cpp
  rocks/directory.cpp
  rocks/file_system.cpp
  rocks/files.cpp
  rocks/head_marker.cpp
  rocks/log_files.cpp
  rocks/pinned_directory.cpp
  rocks/rocks_log.cpp
  rocks/scavenger.cpp
  rocks/secondary.cpp
  rocks/staging.cpp
  rocks/torn_tail.cpp
  text.cpp
  time.cpp
)
partylog_schema(partylog_log schema.capnp)
target_link_libraries(partylog_log PRIVATE RocksDB::rocksdb-shared OpenSSL::Crypto absl::time)
set_source_files_properties(names.cpp PROPERTIES COMPILE_DEFINITIONS PARTYLOG_RELEASE="${PROJECT_VERSION}")

if(PARTYLOG_POSTGRES)
  target_sources(partylog_log PRIVATE postgres/connecting.cpp postgres/connection.cpp)
  target_link_libraries(partylog_log PRIVATE PostgreSQL::PostgreSQL)
else()
  target_sources(partylog_log PRIVATE postgres/absent.cpp)
endif()
