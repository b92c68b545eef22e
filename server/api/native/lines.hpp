#pragma once

#include "server/api/plan.hpp"

namespace partylog::server::native {

/// The call's `body` is a line from a player's client.
extern const Service line_service;

/// The `operation` of a call whose client keeps its party up to date from pushes, and so needs none
/// in the answer.
inline constexpr std::string_view without_party = "without party";

/// For a call's `parsed`, if its body has been read as JSON already.
std::shared_ptr<ParsedCall> line_with(json::object fields);

}  // namespace partylog::server::native
