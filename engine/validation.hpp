#pragma once

#include <partylog/log/commit.hpp>

#include "projections/state/state.hpp"

// What makes input `invalid`. Each throws an `InputError` that names the field.
namespace partylog {

void validate(const Rules& rules);

void validate_player(std::string_view field, const PlayerId& player);

/// One mistyped year must not expire everything.
void check_not_far_ahead(Time at);

/// A request from the host. `state` gives the limits that depend on the rules.
void validate(const Request& request, const State& state);

/// Of the commands that a host can give.
std::vector<std::string_view> public_command_names();

/// Whether players give this command, rather than the host or the engine.
bool needs_actor(const Command& command);

}  // namespace partylog
