partylog_library(projections
  finder/finder.cpp
  index/history_index.cpp
  json.cpp
  maintenance.cpp
  receipts/receipts.cpp
  snapshot/capture.cpp
  snapshot/compression.cpp
  snapshot/rebuild.cpp
  snapshot/records.cpp
  snapshot/snapshot.cpp
  state/editor.cpp
  state/evolve.cpp
  state/invariants.cpp
  state/prefetch.cpp
  state/state.cpp
  state/timers.cpp
  view.cpp
)
partylog_schema(partylog_projections schema.capnp)
target_link_libraries(partylog_projections PUBLIC partylog::log PRIVATE absl::hash zstd::libzstd_shared)
