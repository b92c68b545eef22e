#include "server/api/native/protocol.hpp"

#include "server/api/native/lines.hpp"
#include "server/api/native/socket.hpp"
#include "server/openapi.hpp"

namespace partylog::server::native {

Protocol protocol() {
  const auto to_line = [](RouteRequest& request) {
    return Call{.service = &line_service,
                .player = std::move(request.identity.player),
                .source = std::move(request.source),
                .body = std::move(request.body)};
  };
  const auto to_socket = [](RouteRequest& request) -> Action {
    const auto given = request.url.params().find("changes");
    const std::string changes = given != request.url.params().end() ? (*given).value : "false";
    if (changes != "true" && changes != "false")
      return Response{problem(Status::bad_request, "invalid", "changes: expected true or false.")};
    return Upgrade{.protocol = changes == "true" ? &changes_socket : &line_socket,
                   .source = std::move(request.source)};
  };
  const auto to_description = [](RouteRequest& /*request*/) {
    return Response{{.body = std::string{openapi}}, "application/yaml"};
  };
  return {{{"POST", "/v1/apply", Credential::token, to_line},
           {"GET", "/v1/socket", Credential::none, to_socket},
           {"GET", "/v1/openapi.yaml", Credential::none, to_description}},
          {&line_service}};
}

}  // namespace partylog::server::native
