#include "server/api/rpc/shapes.hpp"

namespace partylog::server::rpc {

json::object snapshot_shape(const Party& party, const std::vector<PlayerId>& invited) {
  std::vector<PlayerId> members;
  std::ranges::transform(party.members, std::back_inserter(members), &Member::id);
  std::ranges::sort(members);
  return {{"party_id", opaque(party.id)},
          {"leader_user_id", party.leader.str()},
          {"members", as_json(members)},
          {"invitations", as_json(invited)},
          {"revision", number(party.version)}};
}

json::object handoff_shape(const Ticket& ticket) {
  const Deadline until = ticket.handoff_until;
  return {{"ticket_id", opaque(ticket.id)},
          {"match_id", number_or_text(ticket.match)},
          {"join_token", ticket.token.str()},
          {"expires_at", until ? json::value(until->time_since_epoch().count()) : json::value{}}};
}

}  // namespace partylog::server::rpc
