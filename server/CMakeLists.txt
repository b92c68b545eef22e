find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS url)
find_package(CURL 7.80 REQUIRED)
find_path(jwt_headers jwt.h REQUIRED)
find_library(jwt_library jwt REQUIRED)

# What the two protocols mean, without a socket.
add_library(partylog_protocols STATIC
  call.cpp
  credentials.cpp
  desk.cpp
  http/events.cpp
  http/exchange.cpp
  http/operations.cpp
  http/problems.cpp
  http/routes.cpp
  http/shapes.cpp
  hub.cpp
  matcher.cpp
  passes.cpp
  plan.cpp
  recent.cpp
  replica.cpp
  rpc/frames.cpp
  rpc/methods.cpp
  rpc/notifications.cpp
  rpc/payload.cpp
  rpc/shapes.cpp
  send_queue.cpp
  sessions.cpp
)
partylog_use_internals(partylog_protocols)
target_compile_definitions(partylog_protocols INTERFACE PARTYLOG_SERVER)
target_include_directories(partylog_protocols SYSTEM PRIVATE ${jwt_headers})
target_link_libraries(partylog_protocols PUBLIC partylog::engine Boost::url PRIVATE ${jwt_library})

add_library(partylog_server STATIC
  cluster.cpp
  connection.cpp
  entrance.cpp
  forwarding.cpp
  listener.cpp
  net/addresses.cpp
  net/client.cpp
  net/open_files.cpp
  net/request_syntax.cpp
  node.cpp
  owner.cpp
  policy.cpp
  rpc/conversation.cpp
  server.cpp
  site.cpp
  socket.cpp
)
partylog_use_internals(partylog_server)
target_link_libraries(partylog_server PUBLIC partylog_protocols PRIVATE CURL::libcurl)

# One batch each, since Beast takes longer to compile than all that uses it.
set_target_properties(partylog_protocols partylog_server PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
