find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS url)
find_package(CURL 7.80 REQUIRED)
find_path(jwt_headers jwt.h REQUIRED)
find_library(jwt_library jwt REQUIRED)

# All that needs no socket, which is what the fuzzers link.
add_library(partylog_protocols STATIC
  api/admin/protocol.cpp
  api/admin/upkeep.cpp
  api/http/events.cpp
  api/http/exchange.cpp
  api/http/operations.cpp
  api/http/protocol.cpp
  api/http/shapes.cpp
  api/plan.cpp
  api/problems.cpp
  api/protocol.cpp
  api/rpc/frames.cpp
  api/rpc/methods.cpp
  api/rpc/notifications.cpp
  api/rpc/payload.cpp
  api/rpc/protocol.cpp
  api/rpc/shapes.cpp
  api/slow_answers.cpp
  api/ticket_history.cpp
  auth/credentials.cpp
  auth/socket_tickets.cpp
  matchmaking/matcher.cpp
  net/reply.cpp
  net/send_queue.cpp
  sessions/session_names.cpp
  sessions/session_registry.cpp
  sessions/session_services.cpp
  writer/dispatcher.cpp
  writer/replica.cpp
)
partylog_use_internals(partylog_protocols)
target_compile_definitions(partylog_protocols INTERFACE PARTYLOG_SERVER)
target_include_directories(partylog_protocols SYSTEM PRIVATE ${jwt_headers})
target_link_libraries(partylog_protocols PUBLIC partylog::replay Boost::url PRIVATE ${jwt_library})

add_library(partylog_server STATIC
  cluster/cluster.cpp
  cluster/node.cpp
  context.cpp
  monitoring/monitoring.cpp
  net/addresses.cpp
  net/client.cpp
  net/connection.cpp
  net/listener.cpp
  net/open_files.cpp
  net/request_syntax.cpp
  net/web_socket.cpp
  routing/router.cpp
  server.cpp
  sessions/session.cpp
  writer/local_writer.cpp
  writer/policy.cpp
  writer/remote_writer.cpp
)
partylog_use_internals(partylog_server)
target_link_libraries(partylog_server PUBLIC partylog_protocols PRIVATE CURL::libcurl)

# One batch each, since Beast takes longer to compile than all that uses it.
set_target_properties(partylog_protocols partylog_server PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
