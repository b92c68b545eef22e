find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS url)
find_package(CURL 7.80 REQUIRED)
find_path(jwt_headers jwt.h REQUIRED)
find_library(jwt_library jwt REQUIRED)

# What the two protocols mean, without a socket.
add_library(partylog_protocols STATIC
  api/call.cpp
  api/http/events.cpp
  api/http/exchange.cpp
  api/http/operations.cpp
  api/http/routes.cpp
  api/http/shapes.cpp
  api/plan.cpp
  api/problems.cpp
  api/rpc/frames.cpp
  api/rpc/methods.cpp
  api/rpc/notifications.cpp
  api/rpc/payload.cpp
  api/rpc/shapes.cpp
  auth/credentials.cpp
  auth/socket_tickets.cpp
  matchmaking/matcher.cpp
  net/send_queue.cpp
  sessions/session_names.cpp
  sessions/session_registry.cpp
  writer/dispatcher.cpp
  writer/replica.cpp
  writer/ticket_history.cpp
)
partylog_use_internals(partylog_protocols)
target_compile_definitions(partylog_protocols INTERFACE PARTYLOG_SERVER)
target_include_directories(partylog_protocols SYSTEM PRIVATE ${jwt_headers})
target_link_libraries(partylog_protocols PUBLIC partylog::engine Boost::url PRIVATE ${jwt_library})

add_library(partylog_server STATIC
  api/rpc/conversation.cpp
  cluster/cluster.cpp
  cluster/node.cpp
  net/addresses.cpp
  net/client.cpp
  net/connection.cpp
  net/listener.cpp
  net/open_files.cpp
  net/request_syntax.cpp
  net/web_socket.cpp
  routing/router.cpp
  server.cpp
  site.cpp
  writer/local_writer.cpp
  writer/policy.cpp
  writer/remote_writer.cpp
)
partylog_use_internals(partylog_server)
target_link_libraries(partylog_server PUBLIC partylog_protocols PRIVATE CURL::libcurl)

# One batch each, since Beast takes longer to compile than all that uses it.
set_target_properties(partylog_protocols partylog_server PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
