partylog_library(projections
  compression.cpp
  editor.cpp
  evolve.cpp
  history_index.cpp
  invariants.cpp
  json.cpp
  prefetch.cpp
  rebuild.cpp
  records.cpp
  snapshot.cpp
  state.cpp
  upkeep.cpp
  view.cpp
)
partylog_schema(partylog_projections schema.capnp)
target_link_libraries(partylog_projections PUBLIC partylog::log PRIVATE zstd::libzstd_shared)
