#pragma once

// The fields of each push that its JSON has as they are. engine/jsonl/json.cpp adds the others.

#include <partylog/engine/push.hpp>

#include "log/describe/reflect.hpp"

namespace partylog::push {

PARTYLOG_DESCRIBE_ENUM(Cause, kicked, banned, left, moved, disconnected, expired, timed_out,
                       party_closed, removed, merged)

PARTYLOG_DESCRIBE(Sync, cause, by)
PARTYLOG_DESCRIBE(InviteSync, id)
PARTYLOG_DESCRIBE(TicketSync)
PARTYLOG_DESCRIBE(Invited)
PARTYLOG_DESCRIBE(InviteEnded, cause)
PARTYLOG_DESCRIBE(Suggested, player, by)
PARTYLOG_DESCRIBE(Presence, party, version, sequence, online)
PARTYLOG_DESCRIBE(QueueEnded, entry, cause, by)
PARTYLOG_DESCRIBE(MatchSync)
PARTYLOG_DESCRIBE(MatchConfirmed, match, confirmed)
PARTYLOG_DESCRIBE(MatchEnded, match, cause, data)
PARTYLOG_DESCRIBE(Matched, ticket, match, token, data)
PARTYLOG_DESCRIBE(JoinRequested, player, name, with_party, expires_at)
PARTYLOG_DESCRIBE(RequestEnded, party, player, cause)
PARTYLOG_DESCRIBE(ReadyCheckEnded, cause)

}  // namespace partylog::push
