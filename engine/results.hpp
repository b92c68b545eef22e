#pragma once

#include <partylog/engine/result.hpp>

#include "projections/receipts/receipts.hpp"

namespace partylog {

inline void name_what_was_made(Result& result, const Made& made) {
  result.invite = made.invite;
  result.code_id = made.code_id;
  result.entry = made.entry;
  result.ticket = made.ticket;
}

/// As `Engine::first_result`.
inline std::optional<Result> first_result_in(const Receipts& receipts, const PlayerId& actor,
                                             std::string_view request_id, Time now) {
  const std::optional<FirstAttempt> first = receipts.find(actor, request_id, now);
  if (!first) return std::nullopt;
  Result result{.position = first->position,
                .at = first->at,
                .repeated = true,
                .party = receipts.party_of(*first)};
  name_what_was_made(result, first->made);
  return result;
}

}  // namespace partylog
