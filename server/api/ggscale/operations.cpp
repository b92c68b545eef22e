#include "server/api/ggscale/operations.hpp"

#include <fmt/format.h>

#include "server/api/ggscale/errors.hpp"
#include "server/api/ggscale/shapes.hpp"
#include "server/api/problems.hpp"

namespace partylog::server::ggscale {
namespace {

CommandPlan command_plan(const Exchange& exchange, Request request,
                         std::function<Reply(const Result&)> accepted) {
  return {std::move(request), std::move(accepted),
          [&state = exchange.context.state, &player = exchange.call.player](const Result& result) {
            return refusal_with_details(result, state.player(player).ticket);
          }};
}

/// Gives `reply` in place of the usual one if the command is refused for `reason`.
CommandPlan rewording(CommandPlan plan, Reason reason, std::function<Reply(const Result&)> reply) {
  plan.refused = [reason, reply = std::move(reply), usual = plan.refused](Result& result) {
    return result.reason() == reason ? reply(result) : usual(result);
  };
  return plan;
}

CommandPlan rewording(CommandPlan plan, Reason reason, const Reply& reply) {
  return rewording(std::move(plan), reason, [reply](const Result& /*result*/) { return reply; });
}

Reply party_reply(const Party* party, const ReadContext& context) {
  return party != nullptr ? json_reply(party_shape(*party, context))
                          : refusal_of(Reason::party_not_found);
}

/// Answers with the actor's party.
CommandPlan showing_party(const Exchange& exchange, Request request) {
  return command_plan(exchange, std::move(request),
                      [&context = exchange.context](const Result& result) {
                        return party_reply(result.party.get(), context);
                      });
}

/// Answers with the party that the actor is removed from, as it is after the removal.
CommandPlan showing_former_party(const Exchange& exchange, Request request) {
  const Party* own = exchange.context.state.player(request.actor).party;
  Party closed = own != nullptr ? *own : Party{};
  closed.state = PartyState::closed;
  closed.version = closed.version + 1;
  closed.members.clear();
  closed.entry.reset();
  return command_plan(exchange, std::move(request),
                      [&context = exchange.context, closed](const Result& result) {
                        const Party* left = context.state.parties.find(closed.id);
                        if (result.repeated) return refusal_of(Reason::party_not_found);
                        return party_reply(left != nullptr ? left : &closed, context);
                      });
}

const Party* own_party(const Exchange& exchange) {
  return exchange.context.state.player(exchange.call.player).party;
}

/// Once the rules have queues, `game_mode` names one. Counts that were left out read as 1.
Settings with_queue(Settings settings, const Exchange& exchange) {
  if (exchange.context.state.rules.queues.empty()) return settings;
  if (settings.queue.empty()) settings.queue = settings.game_mode;
  if (settings.max_count == 1) settings.max_count.reset();
  return settings;
}

// The roster.

Plan create(Exchange& exchange) {
  return showing_party(
      exchange, exchange.request(Create{with_queue(require_settings(exchange.body), exchange)}));
}

Plan get_current(Exchange& exchange) { return party_reply(own_party(exchange), exchange.context); }

Plan get_party(Exchange& exchange) {
  const Party* party = own_party(exchange);
  const bool is_member = party != nullptr && party->id == exchange.id<PartyId>();
  return party_reply(is_member ? party : nullptr, exchange.context);
}

Plan set_settings(Exchange& exchange) {
  return showing_party(
      exchange,
      exchange.to_party(SetSettings{with_queue(require_settings(exchange.body), exchange)}));
}

Plan disband(Exchange& exchange) {
  return showing_former_party(exchange, exchange.to_party(Disband{}));
}

Plan leave(Exchange& exchange) {
  return showing_former_party(exchange, exchange.to_party(Leave{}));
}

Plan kick(Exchange& exchange) {
  const PlayerId target = exchange.path.at(1);
  if (target == exchange.call.player) return leave(exchange);
  return showing_party(exchange, exchange.to_party(Kick{target}));
}

Plan set_ready(Exchange& exchange) {
  SetReady command{exchange.body.require<bool>("ready")};
  exchange.body.take("properties", command.properties);
  return showing_party(exchange, exchange.to_party(std::move(command)));
}

Plan heartbeat(Exchange& exchange) {
  return showing_party(exchange, exchange.to_party(Heartbeat{}));
}

// Invites and codes.

Plan invite(Exchange& exchange) {
  const auto target = exchange.body.require<PlayerId>("player_id");
  return command_plan(exchange, exchange.to_party(Invite{target}),
                      [&context = exchange.context, target](const Result& result) {
                        const PendingInvite made{
                            .id = result.invite.value(),
                            .to = target,
                            .expires_at = after(result.at, context.state.rules.invite_ttl)};
                        return json_reply(invite_shape(made, result.party.get()));
                      });
}

Plan list_invites(Exchange& exchange) {
  const State& state = exchange.context.state;
  json::array invites;
  for (const PendingInvite* pending : state.player(exchange.call.player).received)
    invites.push_back(invite_shape(*pending, state.destination(*pending)));
  return json_reply(invites);
}

Plan accept(Exchange& exchange) {
  return showing_party(exchange, exchange.versioned(Accept{exchange.id<InviteId>()}));
}

Plan end_invite(Exchange& exchange) {
  const auto id = exchange.id<InviteId>();
  const State& state = exchange.context.state;
  const auto done = [](const Result& /*result*/) { return json_reply(nullptr); };
  const PendingInvite* pending = state.invites.find(id);
  const bool declines = pending != nullptr && pending->to == exchange.call.player;
  Request request = exchange.versioned(declines ? Command{Decline{id}} : Command{Revoke{id}});
  // Once the invite is gone, there is no way to know whether a retry repeats a decline or a revoke.
  if (pending == nullptr && exchange.context.first_result(request.actor, request.request_id))
    return done({});
  return command_plan(exchange, std::move(request), done);
}

Plan create_code(Exchange& exchange) {
  CreateCode command;
  if (exchange.body.take("max_uses", command.max_uses) && command.max_uses == 0)
    command.max_uses.reset();
  const auto show = [&context = exchange.context](const Result& result) {
    json::object code{{"id", as_json(result.code_id)},
                      {"expires_at", as_json(after(result.at, context.state.rules.code_ttl))},
                      {"party_version", number(result.party->version)}};
    if (!result.repeated) code["code"] = result.code;
    return json_reply(code);
  };
  return rewording(
      command_plan(exchange, exchange.to_party(command), show), Reason::invalid,
      [](const Result& result) { return unprocessable("body.max_uses", result.message); });
}

Plan revoke_code(Exchange& exchange) {
  return showing_party(exchange, exchange.to_party(RevokeCode{exchange.id<CodeId>(1)}));
}

Plan join(Exchange& exchange) {
  constexpr std::size_t shortest = limits::longest_code;
  constexpr std::size_t longest = 64;
  auto code = exchange.body.require<std::string>("code");
  if (exchange.context.state.rules.code_length == limits::longest_code &&
      (code.size() < shortest || code.size() > longest))
    throw FieldError("code", fmt::format("code: expected {} to {} characters", shortest, longest));
  // Only an invitee learns that a party is locked.
  return rewording(
      showing_party(exchange, exchange.request(Join{std::move(code), exchange.call.source})),
      Reason::party_locked, refusal_of(Reason::party_not_found));
}

// The queue.

/// A retry with a known `Idempotency-Key` succeeds for as long as its entry is queued, even if its
/// body differs.
Plan enter_queue(Exchange& exchange, Command command) {
  Request request = exchange.to_party(std::move(command));
  if (request.request_id.empty()) throw BadKey("the header Idempotency-Key is missing");
  const Party* party = own_party(exchange);
  const auto first = exchange.context.first_result(request.actor, request.request_id);
  if (!first) {
    CommandPlan plan = showing_party(exchange, std::move(request));
    if (party == nullptr || party->state != PartyState::matched) return plan;
    return rewording(std::move(plan), Reason::party_busy, refusal_of(Reason::stale_version));
  }
  if (party == nullptr || party->id != request.party) return refusal_of(Reason::party_not_found);
  const bool is_queued = party->entry && party->entry == first->entry;
  return is_queued ? party_reply(party, exchange.context) : refusal_of(Reason::stale_version);
}

Plan queue(Exchange& exchange) { return enter_queue(exchange, Queue{}); }

Plan rematch(Exchange& exchange) {
  return enter_queue(exchange, Rematch{exchange.body.require<std::string>("last_match_id")});
}

Plan cancel_queue(Exchange& exchange) {
  return showing_party(exchange, exchange.to_party(CancelQueue{}));
}

/// Null unless `ticket` is the player's, and is queued or has ended recently.
const EntryHistory* entry_of(TicketId ticket, const PlayerId& player, const ReadContext& context) {
  const EntryHistory* entry_history = context.history.entry_with(ticket, context.now());
  const QueuedPlayer* share =
      entry_history != nullptr ? entry_history->find_player(player) : nullptr;
  return share != nullptr && share->ticket == ticket ? entry_history : nullptr;
}

Reply ticket_reply(TicketId ticket, const PlayerId& player, const ReadContext& context,
                   Status status) {
  const EntryHistory* entry_history = entry_of(ticket, player, context);
  if (entry_history == nullptr) return refusal_of(Reason::no_ticket);
  return json_reply(ticket_shape(*entry_history, ticket), status);
}

Plan create_ticket(Exchange& exchange) {
  QueueSolo command{.settings = with_queue(take_settings(exchange.body), exchange),
                    .properties = take_properties(exchange.body)};
  return command_plan(
      exchange, exchange.request(std::move(command)),
      [&context = exchange.context, &player = exchange.call.player](const Result& result) {
        return ticket_reply(result.ticket.value(), player, context, Status::created);
      });
}

Plan get_ticket(Exchange& exchange) {
  return ticket_reply(exchange.id<TicketId>(), exchange.call.player, exchange.context, Status::ok);
}

Plan cancel_ticket(Exchange& exchange) {
  const auto ticket = exchange.id<TicketId>();
  CommandPlan plan =
      command_plan(exchange, exchange.request(CancelTicket{ticket}),
                   [](const Result& /*result*/) { return Reply{Status::no_content}; });
  if (entry_of(ticket, exchange.call.player, exchange.context) == nullptr) return plan;
  return rewording(std::move(plan), Reason::no_ticket,
                   problem(Status::conflict, "ticket already finalised", "The ticket has ended."));
}

constexpr auto all_operations = std::to_array<Operation>({
    {"POST", "/v1/parties", create},
    {"GET", "/v1/parties/current", get_current},
    {"POST", "/v1/parties/join", join},
    {"GET", "/v1/parties/{}", get_party},
    {"PATCH", "/v1/parties/{}", set_settings},
    {"DELETE", "/v1/parties/{}", disband},
    {"DELETE", "/v1/parties/{}/members/me", leave},
    {"DELETE", "/v1/parties/{}/members/{}", kick},
    {"PUT", "/v1/parties/{}/members/me/ready", set_ready},
    {"POST", "/v1/parties/{}/heartbeat", heartbeat},
    {"POST", "/v1/parties/{}/invites", invite},
    {"GET", "/v1/party-invites", list_invites},
    {"POST", "/v1/party-invites/{}/accept", accept},
    {"DELETE", "/v1/party-invites/{}", end_invite},
    {"POST", "/v1/parties/{}/invite-codes", create_code},
    {"DELETE", "/v1/parties/{}/invite-codes/{}", revoke_code},
    {"POST", "/v1/parties/{}/queue", queue},
    {"DELETE", "/v1/parties/{}/queue", cancel_queue},
    {"POST", "/v1/parties/{}/rematch", rematch},
    {"POST", "/v1/matchmaker/tickets", create_ticket},
    {"GET", "/v1/matchmaker/tickets/{}", get_ticket},
    {"DELETE", "/v1/matchmaker/tickets/{}", cancel_ticket},
});

}  // namespace

std::span<const Operation> operations() { return all_operations; }

}  // namespace partylog::server::ggscale
