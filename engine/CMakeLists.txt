partylog_library(engine
  config/rule_text.cpp
  decide/answering.cpp
  decide/codes.cpp
  decide/decide.cpp
  decide/draft.cpp
  decide/erasure.cpp
  decide/inviting.cpp
  decide/joining.cpp
  decide/leaving.cpp
  decide/lobby/access.cpp
  decide/lobby/cooldowns.cpp
  decide/lobby/data.cpp
  decide/lobby/entering.cpp
  decide/lobby/readiness.cpp
  decide/match_life.cpp
  decide/matches.cpp
  decide/operators.cpp
  decide/presence.cpp
  decide/queue.cpp
  decide/queue_terms.cpp
  decide/redaction.cpp
  decide/roster.cpp
  decide/timeouts.cpp
  engine.cpp
  join_code.cpp
  jsonl/client_line.cpp
  jsonl/interpreter.cpp
  jsonl/json.cpp
  jsonl/queries.cpp
  maintenance/job_queue.cpp
  maintenance/maintenance_feed.cpp
  maintenance/maintenance_thread.cpp
  maintenance/retention.cpp
  matching/agenda.cpp
  matching/balance.cpp
  matching/contender.cpp
  matching/lineup.cpp
  matching/matcher.cpp
  matching/pool.cpp
  matching/tickets/candidates.cpp
  matching/tickets/match_search.cpp
  matching/tickets/query.cpp
  matching/tickets/ticket_pool.cpp
  messages.cpp
  pipeline/admission.cpp
  pipeline/callback_guard.cpp
  pipeline/committer.cpp
  pipeline/delivery_queue.cpp
  pipeline/erasures.cpp
  pipeline/live_oracle.cpp
  pipeline/pipeline.cpp
  pipeline/sequencer.cpp
  pipeline/state_machine.cpp
  pipeline/subscribers.cpp
  push/pushes.cpp
  simulation/filling.cpp
  simulation/lobby_moves.cpp
  simulation/queue_moves.cpp
  simulation/simulator.cpp
  transient/alert_limiter.cpp
  transient/client_limits.cpp
  transient/heartbeats.cpp
  transient/rate_limiter.cpp
  transient/refusal_cap.cpp
  queue_checks.cpp
  validation.cpp
)
target_link_libraries(partylog_engine PUBLIC partylog::projections PRIVATE absl::strings tomlplusplus::tomlplusplus)

add_library(partylog_c SHARED c/api.cpp)
add_library(partylog::c ALIAS partylog_c)
partylog_use_internals(partylog_c)
target_link_libraries(partylog_c PRIVATE partylog::engine)
target_include_directories(partylog_c PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
if(WIN32)
  file(STRINGS include/partylog/partylog.h functions REGEX "^[a-z].* partylog_[a-z_]+\\(")
  list(TRANSFORM functions REPLACE ".* (partylog_[a-z_]+)\\(.*" "\\1\n")
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/exports.def "EXPORTS\n" ${functions})
  target_sources(partylog_c PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/exports.def)
  set_target_properties(partylog_c PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
else()
  target_link_options(partylog_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/c/exports.map)
endif()
# The soname never changes, since the library never breaks a program.
set_target_properties(partylog_c PROPERTIES
  EXPORT_NAME c OUTPUT_NAME partylog VERSION ${PROJECT_VERSION} SOVERSION 0)

add_executable(partylog_bindings EXCLUDE_FROM_ALL
  bindings/generate/cpp.cpp
  bindings/generate/csharp.cpp
  bindings/generate/main.cpp
  bindings/generate/model.cpp
)
partylog_use_internals(partylog_bindings)
target_link_libraries(partylog_bindings PRIVATE partylog::engine)
target_compile_options(partylog_bindings PRIVATE -O0)
