#pragma once

// The stored fields of the state. What is derived from them is left out.

#include "log/describe/describe.hpp"
#include "log/store/head.hpp"
#include "projections/state/state.hpp"

namespace partylog {

PARTYLOG_DESCRIBE_ENUM(PartyState, idle, queued, matched, closed, playing)
PARTYLOG_DESCRIBE_ENUM(PartyOrder, oldest, newest, fullest)
PARTYLOG_DESCRIBE_ENUM(TicketState, queued, matched)

PARTYLOG_DESCRIBE_ALL(Member, id, name, online, ready, joined_at, properties, data, host_data)
PARTYLOG_DESCRIBE_ALL(JoinRequest, player, with_party, expires_at)
PARTYLOG_DESCRIBE_ALL(Suggestion, player, by)
PARTYLOG_DESCRIBE_ALL(Party, id, leader, state, max_size, version, roster_version,
                      presence_sequence, members, suggested, settings, entry, last_match, access,
                      listed, data, tags, requests, banned, ready_check_ends_at, host_data)
PARTYLOG_DESCRIBE_ALL(Authorship, player, data, tags, settings)
PARTYLOG_DESCRIBE_ALL(Listing, id, leader, access, size, max_size, tags, seats)
PARTYLOG_DESCRIBE_ALL(TagRange, min, max)
PARTYLOG_DESCRIBE_ALL(Suspension, id, until)
PARTYLOG_DESCRIBE_ALL(PendingInvite, id, from, to, party, expires_at, with_party)
PARTYLOG_DESCRIBE_ALL(Entry, id, party, tickets, settings, properties, queued_at, expires_at, match,
                      confirm_by)
PARTYLOG_DESCRIBE_ALL(Ticket, id, entry, player, state, match, token, handoff_until, data, queue)
PARTYLOG_DESCRIBE_ALL(LiveMatch, id, queue, region, teams, seats, state, ends_at, data, backfilling)
PARTYLOG_DESCRIBE_ALL(RecentWaits, id, waits)
PARTYLOG_DESCRIBE_ALL(JoinCode, id, party, hash, uses_left, expires_at, barred, is_unlimited)
PARTYLOG_DESCRIBE_ALL(Cooldown, player, target, party, until)
PARTYLOG_DESCRIBE_ALL(Absence, since, gone_at, abandon_at, hand_over_at)
PARTYLOG_DESCRIBE_ALL(Made, invite, code_id, entry, ticket)
PARTYLOG_DESCRIBE_ALL(Receipt, actor, request_id, fingerprint, until, position, at, made, party,
                      is_pruned, command, changed_from, left)
PARTYLOG_DESCRIBE_ALL(PendingErasure, position, players, forgotten_at)
PARTYLOG_DESCRIBE_ALL(LastIds, party, invite, code, entry, ticket)
PARTYLOG_DESCRIBE_ALL(Head, log, position, hash)

// For `erase`.
PARTYLOG_DESCRIBE_TEXT(Member, text_kind::name(&Member::name),
                       text_kind::properties(&Member::properties),
                       text_kind::member_data(&Member::data),
                       text_kind::member_data(&Member::host_data))
PARTYLOG_DESCRIBE_TEXT(Party, text_kind::match(&Party::last_match),
                       text_kind::party_data(&Party::data), text_kind::tags(&Party::tags),
                       text_kind::party_data(&Party::host_data))
PARTYLOG_DESCRIBE_TEXT(Authorship, text_kind::party_data(&Authorship::data),
                       text_kind::tags(&Authorship::tags))
PARTYLOG_DESCRIBE_TEXT(Entry, text_kind::properties(&Entry::properties),
                       text_kind::match(&Entry::match))
PARTYLOG_DESCRIBE_TEXT(Ticket, text_kind::match(&Ticket::match), text_kind::label(&Ticket::token),
                       text_kind::match_data(&Ticket::data), text_kind::label(&Ticket::queue))
PARTYLOG_DESCRIBE_TEXT(LiveMatch, text_kind::match(&LiveMatch::id),
                       text_kind::label(&LiveMatch::queue), text_kind::setting(&LiveMatch::region),
                       text_kind::match_data(&LiveMatch::data))
PARTYLOG_DESCRIBE_TEXT(RecentWaits, text_kind::label(&RecentWaits::id))
PARTYLOG_DESCRIBE_TEXT(JoinCode, text_kind::code_hash(&JoinCode::hash))
PARTYLOG_DESCRIBE_TEXT(Receipt, text_kind::client_id(&Receipt::request_id))

}  // namespace partylog
