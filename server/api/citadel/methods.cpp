#include "server/api/citadel/methods.hpp"

#include <fmt/format.h>

#include "server/api/citadel/payload.hpp"
#include "server/api/citadel/shapes.hpp"

namespace partylog::server::citadel {
namespace {

std::string_view wording_of(Reason reason) {
  switch (reason) {
    case Reason::party_private:
    case Reason::party_not_found: return "party not found";
    case Reason::not_leader: return "party leader required";
    case Reason::not_in_party:
    case Reason::not_member: return "party membership required";
    case Reason::party_full: return "party is full";
    case Reason::self:
    case Reason::already_in_party:
    case Reason::already_member:
    case Reason::party_member_must_leave: return "user already belongs to a party";
    case Reason::no_invite: return "party invitation not found";
    case Reason::party_busy: return "party is queued; cancel its matchmaker ticket first";
    case Reason::not_ready: return "all party members must be connected";
    case Reason::stale_version: return "party revision changed; retry with a fresh snapshot";
    case Reason::ticket_already_active: return "party member already has a queued ticket";
    case Reason::no_ticket: return "ticket not found";
    case Reason::no_handoff: return "match handoff not found or expired";
    // These use the same message as a veto, so that nobody learns who has blocked them.
    case Reason::not_friends:
    case Reason::attitude: return message_for(Reason::vetoed);
    case Reason::invalid:
    case Reason::rate_limited:
    case Reason::forbidden:
    case Reason::request_id_reused:
    case Reason::too_many_request_ids:
    case Reason::not_connected:
    case Reason::no_target:
    case Reason::already_invited:
    case Reason::vetoed:
    case Reason::too_many_invites:
    case Reason::not_allowed:
    case Reason::no_suggestion:
    case Reason::invalid_code:
    case Reason::code_redemption_cooldown:
    case Reason::party_enqueue_disabled:
    case Reason::party_exceeds_mode_capacity:
    case Reason::approval_needed:
    case Reason::party_locked:
    case Reason::too_many_members:
    case Reason::banned:
    case Reason::not_banned:
    case Reason::too_many_bans:
    case Reason::cooldown:
    case Reason::already_asked:
    case Reason::too_many_requests:
    case Reason::no_request:
    case Reason::too_much_data:
    case Reason::no_queue:
    case Reason::party_size:
    case Reason::no_profile:
    case Reason::no_region:
    case Reason::no_match:
    case Reason::in_match:
    case Reason::attributes_differ:
    case Reason::suspended:
    case Reason::not_suspended:
    case Reason::party_ticket_requires_leader_cancel: break;
  }
  return message_for(reason);
}

Reply failure(std::string_view text) { return problem(Status::conflict, "refused", text); }

Reply error_for(const Result& result) {
  return failure(result.reason() == Reason::invalid ? result.message : wording_of(result.reason()));
}

CommandPlan answering(Request request, const json::object& answer) {
  return {std::move(request), [answer](const Result& /*result*/) { return json_reply(answer); },
          error_for};
}

/// A retry too gets the party as it is now, since it may come long after, on a new connection.
CommandPlan showing_snapshot(const Payload& payload, Request request) {
  const auto show = [&state = payload.context.state,
                     &player = payload.call.player](const Result& /*result*/) {
    const PartyRecord* party = state.player(player).party;
    if (party == nullptr) return failure(wording_of(Reason::party_not_found));
    return json_reply(snapshot_shape(*party, state));
  };
  return {std::move(request), show, error_for};
}

/// Has `plan` report a refusal for `reason` as one for `instead`.
CommandPlan reporting_as(CommandPlan plan, Reason reason, Reason instead) {
  plan.refused = [reason, instead](const Result& result) {
    return result.reason() == reason ? failure(wording_of(instead)) : error_for(result);
  };
  return plan;
}

// Parties.

Plan party_create(Payload& payload) { return showing_snapshot(payload, payload.request(Create{})); }

template <class Kind>
CommandPlan targeting(Payload& payload) {
  Request request = payload.to_party(Kind{});
  request.command = Kind{payload.text("target_user_id")};
  return showing_snapshot(payload, std::move(request));
}

Plan party_invite(Payload& payload) { return targeting<Invite>(payload); }

Plan party_promote(Payload& payload) { return targeting<Promote>(payload); }

Plan party_remove(Payload& payload) {
  const Party* party = payload.caller().party;
  if (party == nullptr || party->leader != payload.call.player) return targeting<Kick>(payload);
  // A leader gets `not_leader` only for naming themself.
  return reporting_as(targeting<Kick>(payload), Reason::not_leader, Reason::not_member);
}

Plan party_accept(Payload& payload) {
  const auto party = payload.id<PartyId>("party_id");
  return showing_snapshot(payload, payload.request(Accept{.party = party}));
}

Plan party_leave(Payload& payload) {
  return answering(payload.to_party(Leave{}), {{"left", true}});
}

Plan party_close(Payload& payload) {
  return answering(payload.to_party(Disband{}), {{"closed", true}});
}

Plan party_status(Payload& payload) {
  const ReadContext& context = payload.context;
  const auto id = payload.id<PartyId>("party_id");
  if (!context.view.party_as_seen_by(payload.call.player, id))
    return failure(wording_of(Reason::party_not_found));
  return json_reply(snapshot_shape(*context.state.parties.find(id), context.state));
}

bool party_is_untouched(const Payload& payload, const Result& first) {
  const Party* party = payload.caller().party;
  return party != nullptr && first.party && party->version == first.party->version;
}

/// Whether the target is in the caller's party.
bool has_target(const Payload& payload) {
  return payload.context.view.same_party(payload.call.player, payload.text("target_user_id"));
}

bool invite_still_holds(const Payload& payload, const Result& first) {
  const std::optional<InviteId> invite = first.invite;
  return has_target(payload) || (invite && payload.context.state.invites.find(*invite) != nullptr);
}

bool promotion_still_holds(const Payload& payload, const Result& /*first*/) {
  const Party* party = payload.caller().party;
  return party != nullptr && party->leader.str() == payload.text("target_user_id");
}

bool removal_still_holds(const Payload& payload, const Result& /*first*/) {
  return !has_target(payload);
}

// The matchmaker.

/// Clients send the properties as one object that mixes strings and numbers.
std::optional<Properties> take_mixed_properties(JsonReader& reader) {
  const json::value* given = reader.take_raw("properties");
  if (given == nullptr) return std::nullopt;
  if (!given->is_object()) throw InputError("properties: expected an object");
  Properties properties;
  for (const auto& field : given->get_object()) {
    if (field.value().is_number()) {
      properties.numeric_properties[field.key()] = field.value().to_number<double>();
    } else if (field.value().is_string()) {
      properties.string_properties[field.key()] = field.value().get_string();
    } else {
      throw InputError(
          fmt::format("properties: {} is no string and no number", quoted_input(field.key())));
    }
  }
  return properties;
}

Plan matchmaker_add(Payload& payload) {
  JsonReader& fields = payload.fields();
  const Party* party = payload.caller().party;
  Settings settings = party != nullptr && party->settings ? *party->settings : Settings{};
  settings.min_count = fields.require<int>("min_count");
  settings.max_count = fields.require<int>("max_count");
  fields.take("count_multiple", settings.count_multiple);
  fields.take("query", settings.query);
  const Duration ttl{fields.require<std::int64_t>("ttl_ms")};
  if (ttl <= Duration::zero()) return failure("ttl_ms must be greater than zero");
  if (settings.count_multiple <= 0) return failure("count_multiple must be greater than zero");
  if (settings.max_count < settings.min_count)
    return failure("max_count must be greater than or equal to min_count");
  CommandPlan plan{payload.has("party_id")
                       ? payload.to_party(Queue{settings, ttl})
                       : payload.request(QueueSolo{settings, ttl, take_mixed_properties(fields)}),
                   [](const Result& result) {
                     return json_reply({{"ticket_id", opaque(result.ticket.value())}});
                   },
                   error_for};
  if (!payload.caller().is_queued()) return plan;
  return reporting_as(std::move(plan), Reason::party_busy, Reason::ticket_already_active);
}

bool ticket_still_holds(const Payload& payload, const Result& first) {
  const Ticket* ticket = payload.caller().ticket;
  return ticket != nullptr && ticket->id == first.ticket;
}

/// These clients expect one ticket per party, so any ticket of an entry stands for the player's
/// own.
struct TicketLookup {
  const EntryHistory* entry_history = nullptr;
  /// Null if the player has no such ticket, or it ended long ago.
  const QueuedPlayer* share = nullptr;
  /// Null unless it is matched, and the handoff is still open.
  const Ticket* handoff = nullptr;

  explicit TicketLookup(const Payload& payload) {
    const auto named = payload.id<TicketId>("ticket_id");
    entry_history = payload.context.history.entry_with(named, payload.context.now());
    if (entry_history != nullptr) share = entry_history->find_player(payload.call.player);
    const Ticket* own = payload.caller().ticket;
    const TicketId meant = share != nullptr ? share->ticket : named;
    if (own != nullptr && own->id == meant && own->state == TicketState::matched) handoff = own;
  }
};

Plan matchmaker_cancel(Payload& payload) {
  if (payload.is_retry()) return json_reply({{"cancelled", true}});
  const TicketLookup lookup{payload};
  if (lookup.share == nullptr || !lookup.entry_history->is_queued())
    return json_reply({{"cancelled", false}});
  const QueuedPlayer& share = *lookup.share;
  return answering(
      payload.request(share.party ? Command{CancelQueue{}} : CancelTicket{share.ticket}),
      {{"cancelled", true}});
}

Plan matchmaker_status(Payload& payload) {
  const TicketLookup lookup{payload};
  if (lookup.handoff != nullptr)
    return json_reply({{"state", "matched"}, {"match", handoff_shape(*lookup.handoff)}});
  if (lookup.share == nullptr) return failure(wording_of(Reason::no_ticket));
  if (lookup.entry_history->end) return json_reply({{"state", "removed"}});
  return json_reply({{"state", lookup.entry_history->match ? "matched" : "queued"}});
}

Plan matchmaker_accept(Payload& payload) {
  const TicketLookup lookup{payload};
  const AcceptMatch command{payload.text("join_token")};
  const bool was_accepted =
      payload.is_retry() && lookup.share != nullptr && lookup.entry_history->match;
  if (lookup.handoff == nullptr && !was_accepted) return failure(wording_of(Reason::no_handoff));
  const std::string& match = was_accepted ? lookup.entry_history->match->id : lookup.handoff->match;
  return answering(payload.request(command),
                   {{"accepted", true}, {"match_id", number_or_text(match)}});
}

struct Method {
  std::string_view name;
  Plan (*plan)(Payload&);
  Payload::StillHolds still_holds = nullptr;
};

constexpr auto methods = std::to_array<Method>({
    {"party.create", party_create, party_is_untouched},
    {"party.invite", party_invite, invite_still_holds},
    {"party.accept", party_accept},
    {"party.leave", party_leave},
    {"party.promote", party_promote, promotion_still_holds},
    {"party.remove", party_remove, removal_still_holds},
    {"party.close", party_close},
    {"party.status", party_status},
    {"matchmaker.add", matchmaker_add, ticket_still_holds},
    {"matchmaker.cancel", matchmaker_cancel},
    {"matchmaker.status", matchmaker_status},
    {"matchmaker.accept", matchmaker_accept},
});

}  // namespace

Plan plan_closing(const Call& call, const ReadContext& context) {
  const Player& player = context.state.player(call.player);
  const bool is_last_socket = player.sessions.has(call.key) && player.sessions.all().size() == 1;
  if (!is_last_socket || !player.is_queued()) return Reply{};
  if (!player.is_queued_alone() && player.party->leader != player.id) return Reply{};
  return answering({.actor = player.id,
                    .command = player.is_queued_alone() ? Command{CancelTicket{player.ticket->id}}
                                                        : CancelQueue{},
                    .origin = "the RPC socket closed"},
                   {});
}

Plan plan(const Call& call, const ReadContext& context) {
  const auto* method = std::ranges::find(methods, call.operation, &Method::name);
  if (method == methods.end()) {
    const char* family = call.operation.starts_with("matchmaker.") ? "matchmaker" : "party";
    return failure(fmt::format("unknown {} method: {}", family, printable(call.operation)));
  }
  try {
    Payload payload{call, context, method->still_holds};
    return method->plan(payload);
  } catch (const InputError& error) {
    return failure(error.what());
  }
}

}  // namespace partylog::server::citadel
