find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS url)
find_package(CURL 7.80 REQUIRED)
find_package(OpenSSL 3 REQUIRED COMPONENTS SSL)

file(READ openapi.yaml openapi)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS openapi.yaml)
configure_file(openapi.hpp.in ${PROJECT_BINARY_DIR}/generated/server/openapi.hpp @ONLY)

# All that needs no socket, which is what the fuzzers link.
add_library(partylog_protocols STATIC
  api/admin/protocol.cpp
  api/admin/scopes.cpp
  api/citadel/frames.cpp
  api/citadel/methods.cpp
  api/citadel/payload.cpp
  api/citadel/protocol.cpp
  api/citadel/shapes.cpp
  api/ggscale/errors.cpp
  api/ggscale/events.cpp
  api/ggscale/exchange.cpp
  api/ggscale/operations.cpp
  api/ggscale/protocol.cpp
  api/ggscale/shapes.cpp
  api/native/lines.cpp
  api/native/protocol.cpp
  api/native/socket.cpp
  api/problems.cpp
  api/protocol.cpp
  api/sessions/session_names.cpp
  api/sessions/session_registry.cpp
  api/sessions/session_services.cpp
  api/shared_push.cpp
  api/slow_answers.cpp
  api/ticket_history.cpp
  auth/admin_keys.cpp
  auth/credentials.cpp
  auth/jwt.cpp
  auth/key_set.cpp
  auth/public_key.cpp
  auth/socket_tickets.cpp
  auth/tokens.cpp
  cluster/sealing.cpp
  net/reply.cpp
  net/send_queue.cpp
  writer/dispatcher.cpp
  writer/screening.cpp
  writer/vouchers.cpp
)
partylog_use_internals(partylog_protocols)
partylog_precompile(partylog_protocols api/protocol.hpp)
target_compile_definitions(partylog_protocols INTERFACE PARTYLOG_SERVER)
target_link_libraries(partylog_protocols PUBLIC partylog::replay Boost::url PRIVATE absl::strings)

file(GLOB_RECURSE assets CONFIGURE_DEPENDS console/assets/*)
add_custom_command(OUTPUT console_assets.cpp DEPENDS ${assets} ../cmake/embed.cmake
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/console/assets -DOUTPUT=console_assets.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
add_custom_target(partylog_console_assets DEPENDS console_assets.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/console_assets.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(partylog_server STATIC
  ${CMAKE_CURRENT_BINARY_DIR}/console_assets.cpp
  auth/login.cpp
  auth/provider.cpp
  cluster/cluster.cpp
  cluster/edge.cpp
  cluster/edge_link.cpp
  cluster/link.cpp
  cluster/node.cpp
  cluster/owner_link.cpp
  cluster/standby_state.cpp
  console/access.cpp
  console/console.cpp
  console/remote_log.cpp
  monitoring/monitoring.cpp
  net/addresses.cpp
  net/authorities.cpp
  net/client.cpp
  net/connection.cpp
  net/files.cpp
  net/listener.cpp
  net/open_files.cpp
  net/origins.cpp
  net/request_syntax.cpp
  net/resolver.cpp
  net/transport.cpp
  net/web_socket.cpp
  reading/event_stream.cpp
  reading/protocol.cpp
  reading/questions.cpp
  routing/call_limits.cpp
  routing/io_thread.cpp
  routing/router.cpp
  routing/session.cpp
  server.cpp
  writer/local_writer.cpp
  writer/policy.cpp
  writer/replica.cpp
)
partylog_use_internals(partylog_server)
target_link_libraries(partylog_server PUBLIC partylog_protocols PRIVATE CURL::libcurl OpenSSL::SSL absl::strings)
partylog_precompile(partylog_server api/protocol.hpp net/transport.hpp)
add_dependencies(partylog_server partylog_console_assets)

# One batch each, since Beast takes longer to compile than all that uses it.
set_target_properties(partylog_protocols partylog_server PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
