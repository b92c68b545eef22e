#pragma once

#include <partylog/engine/engine.hpp>
#include <partylog/engine/push.hpp>
#include <partylog/engine/result.hpp>

#include "log/json/json.hpp"

namespace partylog {

PARTYLOG_DESCRIBE_ALL(EngineStats, accepted, refused, timers_fired, writes, durable, backlog,
                      players, parties, invites, entries, unindexed, erasures)

void write_push(JsonWriter& out, const Push& push, Detail detail);

/// `erased` and `unknown`, or nothing if they are not known.
json::object erasure_json(const std::optional<ErasureOutcome>& outcome);
/// Adds where the request is recorded.
json::object receipt_json(const ErasureReceipt& receipt);

/// The answer to a line that has no result.
json::object outcome_json(const std::optional<Refusal>& refusal);

/// Events can be about other parties, so a client gets none.
enum class WithEvents : bool { no, yes };

/// Without `fired` and `pushes`, which a result does not hold.
void write_result_fields(JsonWriter& out, const Result& result,
                         WithEvents events = WithEvents::yes);

}  // namespace partylog
