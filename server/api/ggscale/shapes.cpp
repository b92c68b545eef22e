#include "server/api/ggscale/shapes.hpp"

#include "projections/state/describe.hpp"

namespace partylog::server::ggscale {
namespace {

/// A log holds one project.
constexpr int project_id = 1;

void add_settings(json::object& object, const Settings& settings) {
  add_fields(object, settings);
  object.emplace("max_count", settings.min_count);
}

void add_properties(json::object& object, const std::shared_ptr<const Properties>& properties) {
  if (properties) add_fields(object, *properties);
}

std::optional<TicketId> ticket_of(const Member& member, const Party& party,
                                  const ReadContext& context) {
  const EntryHistory* entry_history = party.state != PartyState::idle
                                          ? context.history.last_entry_of(party.id, context.now())
                                          : nullptr;
  const QueuedPlayer* share =
      entry_history != nullptr ? entry_history->find_player(member.id) : nullptr;
  return share != nullptr ? std::optional{share->ticket} : std::nullopt;
}

/// When the member was last seen, and when they will lose their seat unless they are seen again.
std::pair<Time, Deadline> presence_times_of(const Member& member, const ReadContext& context) {
  if (const Absence* absence = context.state.player(member.id).absence.get())
    return {absence->since, absence->gone_at};
  const Deadline due = context.heartbeat_due(member.id);
  return {due ? *due - context.state.rules.heartbeat_timeout : context.now(), due};
}

json::object member_shape(const Member& member, const Party& party, const ReadContext& context) {
  json::object object = object_with_room();
  object["player_id"] = number_or_text(member.id);
  if (const auto ticket = ticket_of(member, party, context)) object["ticket_id"] = number(*ticket);
  object["ready_version"] = member.ready ? party.roster_version : 0;
  add_properties(object, member.properties);
  const auto [last_seen, deadline] = presence_times_of(member, context);
  object["joined_at"] = to_string(member.joined_at);
  object["last_seen_at"] = to_string(last_seen);
  object["disconnect_deadline"] = as_json(deadline);
  return object;
}

std::string_view status_of(const EntryHistory& entry_history) {
  if (!entry_history.end) return entry_history.match ? "matched" : "queued";
  return entry_history.end == QueueEnd::failed || entry_history.end == QueueEnd::expired ||
                 entry_history.end == QueueEnd::unconfirmed
             ? "failed"
             : "cancelled";
}

json::array users_shape(const FormedMatch& match) {
  json::array users;
  for (const QueuedPlayer& share : match.players) {
    json::object user{{"player_id", number_or_text(share.player)},
                      {"queue_entry_id", number(share.entry)},
                      {"region", share.region}};
    if (share.party) user["party_id"] = number(*share.party);
    add_properties(user, share.properties);
    users.emplace_back(std::move(user));
  }
  return users;
}

/// A ticket and an event have different names for the address.
void add_match(json::object& object, const EntryHistory& entry_history,
               std::string_view address_field) {
  const FormedMatch& match = *entry_history.match;
  object["match_id"] = match.id;
  object["users"] = users_shape(match);
  if (entry_history.settings.mode != Mode::fleet_allocation && !match.players.empty()) {
    object["host_player_id"] =
        number_or_text(std::ranges::min(match.players, {}, &QueuedPlayer::ticket).player);
  }
  for (const auto& [key, value] : match.data) {
    if (key == "address") object[address_field] = value;
    if (key == "protocol_hint" || key == "session_id" || key == "join_code") object[key] = value;
  }
}

}  // namespace

std::string_view state_shape(PartyState state) {
  return enum_name(state == PartyState::playing ? PartyState::matched : state);
}

json::value party_shape(const Party& party, const ReadContext& context) {
  json::object object = object_with_room();
  object["id"] = number(party.id);
  object["project_id"] = project_id;
  object["leader_id"] = number_or_text(party.leader);
  object["state"] = state_shape(party.state);
  object["version"] = number(party.version);
  object["roster_version"] = party.roster_version;
  add_settings(object["settings"].emplace_object(), party.settings ? *party.settings : Settings{});
  object["max_members"] = party.max_size;
  if (party.entry) object["current_queue_entry_id"] = number(*party.entry);
  if (!party.last_match.empty()) object["last_match_id"] = party.last_match;
  json::array& members = object["members"].emplace_array();
  for (const Member& member : party.members)
    members.emplace_back(member_shape(member, party, context));
  return object;
}

json::value invite_shape(const PendingInvite& invite, const Party* party) {
  return {{"id", number(invite.id)},
          {"party_id", party != nullptr ? number(party->id) : 0},
          {"party_version", party != nullptr ? number(party->version) : 0},
          {"target_id", number_or_text(invite.to)},
          {"expires_at", as_json(invite.expires_at)}};
}

json::value ticket_shape(const EntryHistory& entry_history, TicketId ticket) {
  const QueuedPlayer& share =
      *std::ranges::find(entry_history.players, ticket, &QueuedPlayer::ticket);
  json::object object{{"id", number(ticket)},
                      {"entry_id", number(share.entry)},
                      {"party_id", number(share.party.value_or(PartyId{}))},
                      {"status", status_of(entry_history)}};
  add_settings(object, entry_history.settings);
  add_properties(object, share.properties);
  object["created_at"] = to_string(entry_history.queued_at);
  if (entry_history.expires_at) object["expires_at"] = to_string(*entry_history.expires_at);
  if (status_of(entry_history) == "failed") object["failure_reason"] = as_json(entry_history.end);
  if (entry_history.match) {
    add_match(object, entry_history, "match_address");
    object["matched_at"] = to_string(entry_history.finished_at);
  }
  for (const char* required : {"region", "game_mode", "match_address"})
    object.emplace(required, "");
  return object;
}

json::object matched_shape(const EntryHistory& entry_history, TicketId ticket) {
  json::object object{{"ticket_id", number(ticket)},
                      {"mode", enum_name(entry_history.settings.mode)}};
  add_match(object, entry_history, "address");
  return object;
}

}  // namespace partylog::server::ggscale
