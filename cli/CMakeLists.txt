find_package(CLI11 CONFIG REQUIRED)

add_executable(partylog
  arguments.cpp
  commit_printer.cpp
  copying.cpp
  main.cpp
  run.cpp
  subcommands/apply.cpp
  subcommands/backup.cpp
  subcommands/demo.cpp
  subcommands/diff.cpp
  subcommands/erase.cpp
  subcommands/export.cpp
  subcommands/history.cpp
  subcommands/import.cpp
  subcommands/init.cpp
  subcommands/prune.cpp
  subcommands/replay.cpp
  subcommands/report.cpp
  subcommands/retime.cpp
  subcommands/rules.cpp
  subcommands/salvage.cpp
  subcommands/show.cpp
  subcommands/simulate.cpp
  subcommands/stats.cpp
  subcommands/verify.cpp
  subcommands/why.cpp
  terminal.cpp
  writing.cpp
)
partylog_use_internals(partylog)
target_link_libraries(partylog PRIVATE partylog::replay CLI11::CLI11)
set_target_properties(partylog PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(PARTYLOG_SERVER)
  target_sources(partylog PRIVATE keys.cpp subcommands/serve.cpp subcommands/token.cpp)
  target_link_libraries(partylog PRIVATE partylog_server)
endif()
