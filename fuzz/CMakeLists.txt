# The tests replay the corpus through the same targets.
add_library(partylog_fuzz_targets STATIC commands.cpp stored.cpp text.cpp)
partylog_use_internals(partylog_fuzz_targets)
target_link_libraries(partylog_fuzz_targets PUBLIC partylog::replay)
if(PARTYLOG_SERVER)
  target_sources(partylog_fuzz_targets PRIVATE calls.cpp players.cpp query.cpp rpc.cpp)
  target_link_libraries(partylog_fuzz_targets PUBLIC partylog_protocols PRIVATE absl::strings)
endif()

add_library(partylog_fuzz_main OBJECT EXCLUDE_FROM_ALL main.cpp)
partylog_use_internals(partylog_fuzz_main)
target_link_libraries(partylog_fuzz_main PUBLIC partylog_fuzz_targets)

if(PARTYLOG_FUZZ)
  add_executable(partylog_fuzz)
  target_link_libraries(partylog_fuzz PRIVATE partylog_fuzz_main -fsanitize=fuzzer)
endif()
