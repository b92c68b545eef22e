#pragma once

#include <partylog/engine/options.hpp>
#include <partylog/log/commit.hpp>
#include <partylog/log/errors.hpp>

#include "projections/state/state.hpp"

// The checks that make input `invalid`. Each throws an `InputError` that names the field.
namespace partylog {

void validate(const Rules& rules);
void validate(const Options& options);
void validate(const Profile& profile);

void validate_player(std::string_view field, const PlayerId& player);

/// Rejects a time far in the future, so that one mistyped year cannot expire everything.
void check_not_far_ahead(Time at);

class ClockLeap : public StoreError {
 public:
  using StoreError::StoreError;
};

/// Throws `ClockLeap` if `now` is more than `most` after the log's last commit, at `last`.
void check_leap(Time last, Time now, Duration most);

/// A warning for the operator if `log_time` is well ahead of `now`. The caller adds its first word,
/// "the".
std::optional<std::string> warning_if_ahead(Time log_time, Time now);

/// Validates a request from the host. `state` gives the limits that depend on the rules.
void validate(const Request& request, const State& state);

/// The names of the commands that a host can submit.
std::vector<std::string_view> public_command_names();

/// Whether players give this command, rather than the host or the engine.
bool needs_actor(const Command& command);

}  // namespace partylog
