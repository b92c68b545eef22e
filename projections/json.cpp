#include "projections/json.hpp"

#include "log/json/json.hpp"
#include "projections/state/describe.hpp"
#include "projections/state/state.hpp"

namespace partylog {
namespace {

json::object member_json(const Member& member, Audience audience) {
  json::object object = object_with_room();
  object["id"] = member.id.str();
  object["name"] = text_or_null(member.name);
  if (audience == Audience::invitee) return object;
  object["online"] = member.online;
  object["ready"] = member.ready;
  if (member.properties) object["properties"] = as_json(member.properties);
  if (member.data) object["data"] = as_json(member.data);
  return object;
}

json::object entry_json(const Entry& entry, const View& view) {
  json::array tickets;
  for (const TicketHolder& holder : entry.tickets) {
    const auto properties = queued_properties(entry, holder.player, view.party_of(holder.player));
    json::object& ticket = tickets.emplace_back(as_json(holder)).get_object();
    if (properties) ticket["properties"] = as_json(properties);
  }
  json::object object;
  add_fields(object, entry);
  object["tickets"] = std::move(tickets);
  return object;
}

}  // namespace

json::value party_json(const Party* party, Audience audience) {
  if (party == nullptr) return nullptr;
  json::object object = object_with_room();
  object["id"] = number(party->id);
  object["leader"] = party->leader.str();
  object["state"] = enum_name(party->state);
  object["version"] = number(party->version);
  object["max_size"] = party->max_size;
  json::array& suggested = object["suggested"].emplace_array();
  for (const Suggestion& suggestion : party->suggested)
    suggested.emplace_back(suggestion.player.str());
  json::array& members = object["members"].emplace_array();
  members.reserve(party->members.size());
  for (const Member& member : party->members) members.emplace_back(member_json(member, audience));
  object["access"] = enum_name(party->access);
  object["listed"] = party->listed;
  json::array& requests = object["requests"].emplace_array();
  json::array with_party;
  for (const JoinRequest& request : party->requests) {
    requests.emplace_back(request.player.str());
    if (request.with_party) with_party.emplace_back(request.player.str());
  }
  if (!with_party.empty()) object["requests_with_party"] = std::move(with_party);
  object["banned"] = as_json(party->banned);
  if (party->data) object["data"] = as_json(party->data);
  if (party->tags) object["tags"] = as_json(party->tags);
  if (party->ready_check_ends_at)
    object["ready_check"] = {{"ends_at", as_json(party->ready_check_ends_at)}};
  if (party->settings) object["settings"] = as_json(party->settings);
  if (party->entry) object["entry"] = number(*party->entry);
  if (!party->last_match.empty()) object["last_match"] = party->last_match;
  return object;
}

std::string to_json(const Party& party) { return json_line(party_json(&party)); }

json::value listings_json(const std::vector<Listing>& listings) {
  json::array array;
  for (const Listing& listing : listings) {
    json::object& object = array.emplace_back(as_json(listing)).get_object();
    object.emplace("tags", json::object{});
  }
  return array;
}

json::value invite_json(const PendingInvite& invite) {
  json::object object;
  for_each_field(invite,
                 [&](std::string_view name, const auto& field) { object[name] = as_json(field); });
  if (!invite.with_party) object.erase("with_party");
  return object;
}

json::value invites_json(const std::vector<PendingInvite>& invites) {
  json::array array;
  for (const PendingInvite& invite : invites) array.push_back(invite_json(invite));
  return array;
}

json::value ticket_json(const Ticket* ticket) {
  return ticket != nullptr ? as_json(*ticket, Detail::secrets) : nullptr;
}

json::object moment_json(const View& view) {
  const Position position = view.cursor().position;
  return {{"position", number(position)},
          {"at", position == Position{} ? json::value{} : as_json(view.time())}};
}

json::value entries_json(const View& view) {
  json::array array;
  for (const Entry* entry : view.entries()) array.push_back(entry_json(*entry, view));
  return array;
}

}  // namespace partylog
