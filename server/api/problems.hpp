#pragma once

#include <partylog/engine/result.hpp>

#include "server/api/call.hpp"

namespace partylog::server::http {

/// The status and code by which clients know a refusal.
Reply refusal(const Result& result);
Reply refusal(Reason reason);

Reply unauthorized(std::string_view message);

}  // namespace partylog::server::http
