#include "server/api/ggscale/protocol.hpp"

#include <fmt/format.h>

#include "server/api/ggscale/errors.hpp"
#include "server/api/ggscale/events.hpp"
#include "server/api/ggscale/operations.hpp"
#include "server/api/problems.hpp"
#include "server/limits.hpp"

namespace partylog::server::ggscale {
namespace {

Plan plan_operation(const Operation& operation, std::vector<std::string> path, const Call& call,
                    const ReadContext& context) {
  json::value body = json::object{};
  try {
    const std::string_view text = trimmed(without_byte_order_mark(call.body));
    if (!text.empty()) body = parse_json(text, limits::json_depth);
  } catch (const InputError& error) {
    return bad_request(error.what());
  }
  try {
    Exchange exchange{call, context, std::move(path), JsonReader{body}};
    Plan plan = operation.plan(exchange);
    exchange.body.finish();
    return plan;
  } catch (const BadValue& error) {
    return bad_request(error.what());
  } catch (const BadKey& error) {
    return unprocessable("header.Idempotency-Key", error.what());
  } catch (const FieldError& error) {
    return unprocessable("body." + error.path(), error.what());
  } catch (const InputError& error) {
    return unprocessable("body", error.what());
  }
}

Plan plan(const Call& call, const ReadContext& context) {
  const std::string_view line = call.operation;
  const std::size_t space = line.find(' ');
  for (const Operation& operation : operations()) {
    if (operation.method != line.substr(0, space)) continue;
    if (auto path = match_path(operation.path, line.substr(space + 1)))
      return plan_operation(operation, *std::move(path), call, context);
  }
  return no_such_route();
}

Plan issue_ticket(const Call& call, const ReadContext& /*context*/) {
  return [&call](const WriterTools& tools) {
    return json_reply(
        {{"ticket", tools.tickets.issue(call.player, call.body, tools.engine.now()).str()},
         {"expires_in_seconds", limits::socket_ticket_life.count()}},
        Status::created);
  };
}

/// The call's `body` is the player's token.
constexpr Service ticket_service{"issue_pass", issue_ticket};

Action to_operation(RouteRequest& request) {
  // One byte more than the limit is enough for the key to be refused.
  const auto key = request.header("Idempotency-Key").substr(0, limits::idempotency_key_bytes + 1);
  return Call{.service = &service,
              .player = std::move(request.identity.player),
              .operation = fmt::format("{} {}", request.method,
                                       std::string_view{request.url.encoded_path()}),
              .key = std::string{key},
              .source = std::move(request.source),
              .body = std::move(request.body)};
}

Action to_ticket(RouteRequest& request) {
  return Call{.service = &ticket_service,
              .player = std::move(request.identity.player),
              .body = std::string{request.header("X-Session-Token")}};
}

Action to_events(RouteRequest& request) {
  return Upgrade{&events, std::move(request.identity), std::move(request.ticket)};
}

}  // namespace

const Service service{.name = "route", .plan = plan, .only_reads = [](const Call& call) {
                        return call.operation.starts_with("GET ") ||
                               call.operation.ends_with("/heartbeat");
                      }};

Protocol protocol() {
  std::vector<Route> routes{{"POST", "/v1/ws/ticket", Credential::player, to_ticket},
                            {"GET", "/v1/ws", Credential::player_or_ticket, to_events}};
  for (const Operation& operation : operations())
    routes.push_back({operation.method, operation.path, Credential::player, to_operation});
  return {std::move(routes),
          {&service, &ticket_service},
          // The SDK can take a 404, such as from a token's refresh, for the loss of the party.
          {"/v1/account", "/v1/auth", "/v1/config", "/v1/fleets", "/v1/friends", "/v1/game-session",
           "/v1/invite", "/v1/leaderboards", "/v1/players", "/v1/presence", "/v1/profile",
           "/v1/relay", "/v1/server", "/v1/storage"}};
}

}  // namespace partylog::server::ggscale
