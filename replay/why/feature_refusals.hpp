#pragma once

// Explains the refusals of the lobby and of queues. Each gives a sentence without its full stop.

#include "projections/state/target.hpp"
#include "replay/why/context.hpp"

namespace partylog {

std::string explain_access(const ExplanationContext& context, const Target& refused);
std::string explain_ban(const ExplanationContext& context, const Target& refused);
std::string explain_no_ban(const ExplanationContext& context, const Target& refused);
std::string explain_cooldown(const ExplanationContext& context, const Target& refused);
/// For `already_asked` and `no_request`.
std::string explain_request(const ExplanationContext& context, const Target& refused);
std::string explain_many_requests(const ExplanationContext& context, const Target& refused);
std::string explain_much_data(const ExplanationContext& context, const Target& refused);
/// Why `enter` or `ask_to_join` found no party. Empty for another command.
std::string explain_no_party(const ExplanationContext& context);

/// Why the queue that the command named does not take the entry.
std::string explain_queue_terms(const ExplanationContext& context, const Target& refused);

}  // namespace partylog
