#pragma once

#include <vector>

#include <boost/json/value.hpp>

#include <partylog/projections/view.hpp>

// The JSON forms that scripts rely on: fields may be added, never changed. Null pointers give null.
namespace partylog {

class JsonWriter;
enum class Detail : std::uint8_t;

enum class Audience : std::uint8_t { member, invitee };

void write_party(JsonWriter& out, const Party* party, Audience audience = Audience::member);
void write_listings(JsonWriter& out, const std::vector<Listing>& listings);
void write_invite(JsonWriter& out, const PendingInvite& invite);
void write_invites(JsonWriter& out, const std::vector<PendingInvite>& invites);
/// Includes the ticket's token, so it may be shown only to the ticket's owner.
void write_ticket(JsonWriter& out, const Ticket* ticket);
void write_suspension(JsonWriter& out, const Suspension* suspension);
/// All that a matchmaker needs: each ticket has its player's properties.
void write_entries(JsonWriter& out, const View& view);
void write_match(JsonWriter& out, const std::optional<MatchView>& match, Detail detail);
void write_matches(JsonWriter& out, const std::vector<const LiveMatch*>& matches);
void write_queues(JsonWriter& out, const std::vector<QueueStatus>& queues);

boost::json::value party_json(const Party* party);
boost::json::value invites_json(const std::vector<PendingInvite>& invites);
/// `position` and `at`, which is null before the log began.
boost::json::object moment_json(const View& view);

}  // namespace partylog
