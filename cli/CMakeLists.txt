find_package(CLI11 CONFIG REQUIRED)

add_executable(partylog
  admin_client.cpp
  arguments.cpp
  commit_printer.cpp
  copying.cpp
  divergences.cpp
  keys.cpp
  main.cpp
  output_file.cpp
  player_list.cpp
  run.cpp
  subcommands/cases/extract.cpp
  subcommands/cases/test.cpp
  subcommands/inspect/diff.cpp
  subcommands/inspect/history.cpp
  subcommands/inspect/players.cpp
  subcommands/inspect/replay.cpp
  subcommands/inspect/replay_fork.cpp
  subcommands/inspect/report.cpp
  subcommands/inspect/rules.cpp
  subcommands/inspect/show.cpp
  subcommands/inspect/stats.cpp
  subcommands/inspect/stats_by_group.cpp
  subcommands/inspect/stats_of_spikes.cpp
  subcommands/inspect/teammates.cpp
  subcommands/inspect/timeline.cpp
  subcommands/inspect/why.cpp
  subcommands/maintain/backup.cpp
  subcommands/maintain/erase.cpp
  subcommands/maintain/export.cpp
  subcommands/maintain/import.cpp
  subcommands/maintain/prune.cpp
  subcommands/maintain/retime.cpp
  subcommands/maintain/salvage.cpp
  subcommands/maintain/verify.cpp
  subcommands/run/apply.cpp
  subcommands/run/apply_by_server.cpp
  subcommands/run/demo.cpp
  subcommands/run/init.cpp
  subcommands/run/simulate.cpp
  terminal.cpp
  writing.cpp
)
partylog_use_internals(partylog)
target_link_libraries(partylog PRIVATE partylog::replay CLI11::CLI11)
set_target_properties(partylog PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(PARTYLOG_SERVER)
  target_sources(partylog PRIVATE console_query.cpp subcommands/run/console.cpp subcommands/run/serve.cpp subcommands/run/token.cpp)
  find_package(CURL REQUIRED)
  target_link_libraries(partylog PRIVATE partylog_server CURL::libcurl)
endif()
