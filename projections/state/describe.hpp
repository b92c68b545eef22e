#pragma once

// The stored fields of the state. What is derived from them is left out.

#include "log/describe/describe.hpp"
#include "log/store/head.hpp"
#include "projections/state/state.hpp"

namespace partylog {

BOOST_DESCRIBE_ENUM(PartyState, idle, queued, matched, closed)
BOOST_DESCRIBE_ENUM(TicketState, queued, matched)

PARTYLOG_DESCRIBE(Member, id, name, online, ready, joined_at, properties)
PARTYLOG_DESCRIBE(Suggestion, player, by)
PARTYLOG_DESCRIBE(Party, id, leader, state, max_size, version, roster_version, presence_sequence,
                  members, suggested, settings, entry, last_match)
PARTYLOG_DESCRIBE(PendingInvite, id, from, to, party, expires_at)
PARTYLOG_DESCRIBE(Entry, id, party, tickets, settings, properties, queued_at, expires_at)
PARTYLOG_DESCRIBE(Ticket, id, entry, player, state, match, token, handoff_until)
PARTYLOG_DESCRIBE(JoinCode, id, party, hash, uses_left, expires_at, barred)
PARTYLOG_DESCRIBE(Absence, since, gone_at, abandon_at)
PARTYLOG_DESCRIBE(Made, invite, code_id, entry, ticket)
PARTYLOG_DESCRIBE(Receipt, actor, request_id, fingerprint, until, position, at, made, party)
PARTYLOG_DESCRIBE(LastIds, party, invite, code, entry, ticket)
PARTYLOG_DESCRIBE(Head, log, position, hash)

}  // namespace partylog
