#pragma once

#include <vector>

#include <boost/json/value.hpp>

#include <partylog/projections/view.hpp>

// The JSON forms that scripts rely on: fields may be added, never changed. Null pointers give null.
namespace partylog {

enum class Audience : std::uint8_t { member, invitee };

boost::json::value party_json(const Party* party, Audience audience = Audience::member);
boost::json::value listings_json(const std::vector<Listing>& listings);
boost::json::value invite_json(const PendingInvite& invite);
boost::json::value invites_json(const std::vector<PendingInvite>& invites);
/// Includes the ticket's token, so it may be shown only to the ticket's owner.
boost::json::value ticket_json(const Ticket* ticket);
/// `position` and `at`, which is null before the log began.
boost::json::object moment_json(const View& view);
/// All that a matchmaker needs: each ticket has its player's properties.
boost::json::value entries_json(const View& view);

}  // namespace partylog
