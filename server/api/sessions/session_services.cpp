#include "server/api/sessions/session_services.hpp"

#include "server/api/problems.hpp"

namespace partylog::server {
namespace {

CommandPlan with_empty_reply(Request request) {
  return {std::move(request), [](const Result& /*result*/) { return Reply{}; }, refusal};
}

Plan plan_connect(const Call& call, const ReadContext& /*context*/) {
  return with_empty_reply(
      {.actor = call.player, .command = Connect{call.key, call.body}, .client = true});
}

Plan plan_disconnect(const Call& call, const ReadContext& context) {
  // An erasure may have ended the session, and the log must not name the player again.
  if (!context.state.player(call.player).sessions.has(call.key)) return Reply{};
  return with_empty_reply({call.player, Disconnect{call.key}});
}

Plan plan_pong(const Call& call, const ReadContext& context) {
  if (context.view.party_of(call.player) == nullptr) return Reply{};
  return with_empty_reply({call.player, Heartbeat{}});
}

Plan plan_redeem(const Call& call, const ReadContext& /*context*/) {
  return [&call](const WriterTools& tools) {
    const std::optional<Secret> token = tools.tickets.redeem(call.key, tools.engine.now());
    return token ? Reply{.body = token->str()}
                 : unauthorized("The ticket is unknown, used or expired.");
  };
}

}  // namespace

const Service connect_service{.name = "connect", .plan = plan_connect, .is_metered = false};
const Service disconnect_service{
    .name = "disconnect", .plan = plan_disconnect, .is_metered = false};
const Service pong_service{
    .name = "pong", .plan = plan_pong, .is_metered = false, .only_reads = [](const Call& /*call*/) {
      return true;
    }};
const Service redeem_service{"redeem_pass", plan_redeem};

}  // namespace partylog::server
