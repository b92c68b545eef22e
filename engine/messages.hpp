#pragma once

#include <partylog/engine/result.hpp>
#include <partylog/log/commit.hpp>

namespace partylog {

/// The sentence for `reason` that fits `request`. `own` is the actor's party, or null.
std::string_view message_for(Reason reason, const Request& request, const Party* own);

}  // namespace partylog
