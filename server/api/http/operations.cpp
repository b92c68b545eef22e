#include "server/api/http/operations.hpp"

#include "server/api/http/shapes.hpp"
#include "server/api/problems.hpp"

namespace partylog::server::http {
namespace {

CommandPlan command_plan(Request request, std::function<Reply(const Result&)> accepted) {
  return {std::move(request), std::move(accepted), refusal};
}

Reply party_reply(const Party* party, const ReadContext& context) {
  return party != nullptr ? json_reply(party_shape(*party, context))
                          : refusal(Reason::party_not_found);
}

/// Answers with the actor's party.
CommandPlan showing_party(const Exchange& exchange, Request request) {
  return command_plan(std::move(request), [&context = exchange.context](const Result& result) {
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
  return command_plan(std::move(request),
                      [&context = exchange.context, closed](const Result& result) {
                        const Party* left = context.state.parties.find(closed.id);
                        if (result.repeated) return refusal(Reason::party_not_found);
                        return party_reply(left != nullptr ? left : &closed, context);
                      });
}

const Party* own_party(const Exchange& exchange) {
  return exchange.context.state.player(exchange.call.player).party;
}

// The roster.

Plan create(Exchange& exchange) {
  return showing_party(exchange, exchange.request(Create{require_settings(exchange.body)}));
}

Plan get_current(Exchange& exchange) { return party_reply(own_party(exchange), exchange.context); }

Plan get_party(Exchange& exchange) {
  const Party* party = own_party(exchange);
  const bool is_member = party != nullptr && party->id == exchange.id<PartyId>();
  return party_reply(is_member ? party : nullptr, exchange.context);
}

Plan set_settings(Exchange& exchange) {
  return showing_party(exchange, exchange.to_party(SetSettings{require_settings(exchange.body)}));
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
  return command_plan(exchange.to_party(Invite{target}), [&context = exchange.context,
                                                          target](const Result& result) {
    const PendingInvite made{.id = result.invite.value(),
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
  if (pending == nullptr && exchange.context.receipt(request.actor, request.request_id))
    return done({});
  return command_plan(std::move(request), done);
}

Plan create_code(Exchange& exchange) {
  CreateCode command;
  if (exchange.body.take("max_uses", command.max_uses) && command.max_uses == 0)
    command.max_uses.reset();
  return command_plan(
      exchange.to_party(command), [&context = exchange.context](const Result& result) {
        json::object code{{"id", as_json(result.code_id)},
                          {"expires_at", as_json(after(result.at, context.state.rules.code_ttl))},
                          {"party_version", number(result.party->version)}};
        if (!result.repeated) code["code"] = result.code;
        return json_reply(code);
      });
}

Plan revoke_code(Exchange& exchange) {
  return showing_party(exchange, exchange.to_party(RevokeCode{exchange.id<CodeId>(1)}));
}

Plan join(Exchange& exchange) {
  CommandPlan plan = showing_party(
      exchange,
      exchange.request(Join{exchange.body.require<std::string>("code"), exchange.call.source}));
  // Only an invitee learns that a party is locked.
  plan.refused = [](const Result& result) {
    return result.reason() == Reason::party_locked ? refusal(Reason::party_not_found)
                                                   : refusal(result);
  };
  return plan;
}

// The queue.

/// A retry with a known `Idempotency-Key` succeeds for as long as its entry is queued, even if its
/// body differs.
Plan enter_queue(Exchange& exchange, Command command) {
  Request request = exchange.to_party(std::move(command));
  if (request.request_id.empty()) throw InputError("the header Idempotency-Key is missing");
  const Party* party = own_party(exchange);
  const auto receipt = exchange.context.receipt(request.actor, request.request_id);
  if (!receipt) return showing_party(exchange, std::move(request));
  if (party == nullptr || party->id != request.party) return refusal(Reason::party_not_found);
  const bool is_queued = party->entry && party->entry == receipt->made.entry;
  return is_queued ? party_reply(party, exchange.context) : refusal(Reason::stale_version);
}

Plan queue(Exchange& exchange) { return enter_queue(exchange, Queue{}); }

Plan rematch(Exchange& exchange) {
  return enter_queue(exchange, Rematch{exchange.body.require<std::string>("last_match_id")});
}

Plan cancel_queue(Exchange& exchange) {
  return showing_party(exchange, exchange.to_party(CancelQueue{}));
}

Reply ticket_reply(TicketId ticket, const PlayerId& player, const ReadContext& context,
                   Status status) {
  const EntryHistory* entry_history = context.history.entry_with(ticket, context.now());
  const QueuedPlayer* share =
      entry_history != nullptr ? entry_history->find_player(player) : nullptr;
  if (share == nullptr || share->ticket != ticket) return refusal(Reason::no_ticket);
  return json_reply(ticket_shape(*entry_history, ticket), status);
}

Plan create_ticket(Exchange& exchange) {
  QueueSolo command{.settings = take_settings(exchange.body),
                    .properties = take_properties(exchange.body)};
  return command_plan(
      exchange.request(std::move(command)),
      [&context = exchange.context, &player = exchange.call.player](const Result& result) {
        return ticket_reply(result.ticket.value(), player, context, Status::created);
      });
}

Plan get_ticket(Exchange& exchange) {
  return ticket_reply(exchange.id<TicketId>(), exchange.call.player, exchange.context, Status::ok);
}

Plan cancel_ticket(Exchange& exchange) {
  return command_plan(exchange.request(CancelTicket{exchange.id<TicketId>()}),
                      [](const Result& /*result*/) { return Reply{Status::no_content}; });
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

}  // namespace partylog::server::http
