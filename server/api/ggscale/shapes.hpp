#pragma once

#include "server/api/plan.hpp"

// The JSON of the HTTP protocol: fields may be added, never changed.
namespace partylog::server::ggscale {

/// These clients know no `playing`.
std::string_view state_shape(PartyState state);
json::value party_shape(const Party& party, const ReadContext& context);
json::value invite_shape(const PendingInvite& invite, const Party* party);
json::value ticket_shape(const EntryHistory& entry_history, TicketId ticket);
/// For an entry that has been matched.
json::object matched_shape(const EntryHistory& entry_history, TicketId ticket);

}  // namespace partylog::server::ggscale
