#pragma once

// Runs the subcommands that only read, for the console and the C API.

#include "cli/output/terminal.hpp"
#include "cli/subcommand.hpp"

namespace partylog::cli {

/// Without their dashes. A flag that takes no value has an empty one.
using Flags = std::vector<std::pair<std::string, std::string>>;

/// Those that show no secret.
std::vector<Subcommand> reading_subcommands();

/// The one that `name` names, without its flags that name a file. Throws `InputError`.
Subcommand choose_reading(std::vector<Subcommand> offered, std::string_view name);

/// Runs `subcommand` with `--json` on `log`, which is at `location`. Its output goes to the calling
/// thread's `Redirection`. Returns false if it found damage or a difference.
bool run_reading(const Subcommand& subcommand, const Flags& flags, const Location& location,
                 std::shared_ptr<Log> log);

}  // namespace partylog::cli
