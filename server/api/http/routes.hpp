#pragma once

#include <string_view>
#include <vector>

#include "server/api/plan.hpp"

// The party and ticket routes. A path is given as it was sent, percent-encoded.
namespace partylog::server::http {

/// Empty if `path` is none of these routes.
std::vector<std::string_view> methods_of(std::string_view path);

/// `call` and `context` must outlive the plan.
Plan plan(const Call& call, const ReadContext& context);

Reply no_such_route();

}  // namespace partylog::server::http
