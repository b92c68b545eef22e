#pragma once

#include <filesystem>
#include <string_view>

#include <partylog/log/rules.hpp>

/// @file
/// Rules from text. Each of these throws an `InputError` that lists what would be valid.
namespace partylog {

/// `lobby`, `casual`, `strict`, `coop` or `ranked`.
Rules preset(std::string_view name);

Rules with_changes(Rules rules, const RuleChanges& changes);

/// Reads a TOML file of `rule = value` lines, which change the `preset` that it names or `lobby`.
/// Each queue has a section `[queues.NAME]`.
Rules read_rules(const std::filesystem::path& file);

}  // namespace partylog
