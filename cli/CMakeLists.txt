find_package(CLI11 CONFIG REQUIRED)

add_executable(partylog
  arguments.cpp
  commit_printer.cpp
  main.cpp
  run.cpp
  subcommands/apply.cpp
  subcommands/demo.cpp
  subcommands/diff.cpp
  subcommands/history.cpp
  subcommands/init.cpp
  subcommands/replay.cpp
  subcommands/rules.cpp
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
