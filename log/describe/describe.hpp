#pragma once

// The descriptions of everything that is recorded. Each struct also has an entry in schema.capnp.

#include <partylog/log/commit.hpp>

#include "log/describe/commands.hpp"
#include "log/describe/events.hpp"

namespace partylog {

PARTYLOG_VALUE(Event, (change, party, version))
PARTYLOG_VALUE(Refusal, (reason, retry_after))
PARTYLOG_DESCRIBE_ENUM(ClientLimit, bytes, alerts)
PARTYLOG_VALUE(RecordedFacts,
               (veto, friends, attitude, forbidden, throttled, code_hash, seed, unanswered,
                exceeded, profiles, ping, found),
               text_kind::code_hash(&RecordedFacts::code_hash),
               text_kind::label(&RecordedFacts::seed))
PARTYLOG_VALUE(Request, (actor, command, party, expected_version, request_id, origin, client),
               text_kind::client_id(&Request::request_id), text_kind::client_id(&Request::origin))
// A commit's position is not stored with it, but comes from its frame. Its format is first,
// since it says how to read the rest.
PARTYLOG_DESCRIBE(Commit, format, at, generation, release, request, facts, events, refusal,
                  retry_until, party, hash_key)

/// The `origin` of the commands of the engine's matcher.
inline constexpr std::string_view matcher_origin = "matcher";

inline bool is_by_matcher(const Request& request) {
  return request.actor.empty() && request.origin == matcher_origin;
}

}  // namespace partylog
