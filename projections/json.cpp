#include "projections/json.hpp"

#include <algorithm>

#include "log/json/json.hpp"
#include "projections/state/describe.hpp"
#include "projections/state/state.hpp"
#include "projections/state/text_map.hpp"

namespace partylog {
namespace {

void write_member_fields(JsonWriter& out, const Member& member, Audience audience) {
  out.key("id").value(member.id);
  out.key("name").text_or_null(member.name);
  if (audience == Audience::invitee) return;
  out.key("online").value(member.online);
  out.key("ready").value(member.ready);
  out.field("properties", member.properties);
  out.field("data", member.data);
  out.field("host_data", member.host_data);
}

void write_party_fields(JsonWriter& out, const Party& party, Audience audience) {
  const auto write_player = [&](const auto& wish) { out.value(wish.player); };
  out.key("id").value(party.id);
  out.key("leader").value(party.leader);
  out.key("state").value(party.state);
  out.key("version").value(party.version);
  out.key("max_size").value(party.max_size);
  out.key("suggested").array(party.suggested, write_player);
  out.key("members").array(party.members, [&](const Member& member) {
    out.object([&] { write_member_fields(out, member, audience); });
  });
  out.key("access").value(party.access);
  out.key("listed").value(party.listed);
  out.key("requests").array(party.requests, write_player);
  if (std::ranges::any_of(party.requests, &JoinRequest::with_party)) {
    out.key("requests_with_party").array(party.requests, [&](const JoinRequest& request) {
      if (request.with_party) write_player(request);
    });
  }
  out.key("banned").value(party.banned);
  out.field("data", party.data);
  out.field("tags", party.tags);
  out.field("host_data", party.host_data);
  if (party.ready_check_ends_at)
    out.key("ready_check").object([&] { out.field("ends_at", party.ready_check_ends_at); });
  out.field("settings", party.settings);
  out.field("entry", party.entry);
  out.field("last_match", party.last_match);
}

void write_entry_fields(JsonWriter& out, const Entry& entry, const View& view) {
  const auto write_holder = [&](const TicketHolder& holder) {
    out.object([&] {
      out.fields(holder);
      out.field("properties",
                queued_properties(entry, holder.player, view.party_of(holder.player)));
    });
  };
  for_each_field(entry, [&]<class Field>(std::string_view name, const Field& field) {
    if constexpr (std::is_same_v<Field, decltype(entry.tickets)>) {
      out.key(name).array(field, write_holder);
    } else {
      out.field(name, field);
    }
  });
}

/// What the host and a player both see of a match, but for its teams.
void write_match_fields(JsonWriter& out, const auto& match) {
  out.key("id").value(match.id);
  out.key("queue").value(match.queue);
  out.key("state").value(match.state);
  out.key("region").text_or_null(match.region);
  out.key("data").value(or_empty(match.data));
  out.key("ends_at").value(match.ends_at);
}

void write_teams(JsonWriter& out, const std::vector<std::vector<PlayerId>>& teams) {
  out.key("teams").array(teams, [&](const std::vector<PlayerId>& team) {
    out.array(team, [&](const PlayerId& player) { out.text_or_null(player); });
  });
}

}  // namespace

void write_party(JsonWriter& out, const Party* party, Audience audience) {
  party == nullptr ? out.null() : out.object([&] { write_party_fields(out, *party, audience); });
}

void write_listings(JsonWriter& out, const std::vector<Listing>& listings) {
  out.array(listings, [&](const Listing& listing) {
    out.object([&] {
      out.fields(listing);
      if (!listing.tags) out.key("tags").value(TextMap{});
    });
  });
}

void write_invite(JsonWriter& out, const PendingInvite& invite) {
  out.object([&] {
    for_each_field(invite, [&](std::string_view name, const auto& field) {
      if (invite.with_party || name != "with_party") out.key(name).value(field);
    });
  });
}

void write_invites(JsonWriter& out, const std::vector<PendingInvite>& invites) {
  out.array(invites, [&](const PendingInvite& invite) { write_invite(out, invite); });
}

void write_ticket(JsonWriter& out, const Ticket* ticket) {
  ticket == nullptr ? out.null() : out.value(*ticket, Detail::secrets);
}

void write_suspension(JsonWriter& out, const Suspension* suspension) {
  suspension == nullptr ? out.null() : out.object([&] {
    out.key("id").value(suspension->id);
    out.key("until").value(suspension->until);
  });
}

void write_entries(JsonWriter& out, const View& view) {
  out.array(view.entries(), [&](const Entry* entry) {
    out.object([&] { write_entry_fields(out, *entry, view); });
  });
}

void write_match(JsonWriter& out, const std::optional<MatchView>& match, Detail detail) {
  if (!match) {
    out.null();
    return;
  }
  out.object([&] {
    write_match_fields(out, *match);
    write_teams(out, match->teams);
    out.field("token", match->token, detail);
    if (match->state != MatchState::accepting) return;
    out.key("confirmed").value(match->confirmed);
    out.key("has_confirmed").value(match->has_confirmed);
  });
}

void write_matches(JsonWriter& out, const std::vector<const LiveMatch*>& matches) {
  out.array(matches, [&](const LiveMatch* match) {
    std::vector<std::vector<PlayerId>> teams(static_cast<std::size_t>(match->teams));
    for (const Seat& seat : match->seats)
      teams[static_cast<std::size_t>(seat.team)].push_back(seat.player);
    out.object([&] {
      write_match_fields(out, *match);
      write_teams(out, teams);
      out.key("backfilling").value(match->backfilling);
    });
  });
}

void write_queues(JsonWriter& out, const std::vector<QueueStatus>& queues) {
  out.array(queues, [&](const QueueStatus& queue) {
    out.object([&] {
      out.key("name").value(queue.name);
      out.key("waiting").value(queue.waiting);
      out.key("median_wait_ms");
      queue.median_wait ? out.value(queue.median_wait->count()) : out.null();
    });
  });
}

std::string to_json(const Party& party) {
  return json_text([&](JsonWriter& out) { write_party(out, &party); });
}

json::value party_json(const Party* party) {
  return json_value([&](JsonWriter& out) { write_party(out, party); });
}

json::value invites_json(const std::vector<PendingInvite>& invites) {
  return json_value([&](JsonWriter& out) { write_invites(out, invites); });
}

json::object moment_json(const View& view) {
  const Position position = view.cursor().position;
  return {{"position", number(position)},
          {"at", position == Position{} ? json::value{} : as_json(view.time())}};
}

}  // namespace partylog
