#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <partylog/engine/configuration.hpp>

// These throw `InputError`.
namespace partylog {

struct RulesFile {
  std::optional<std::string> preset;
  RuleChanges changes;
};

RulesFile parse_rules_file(std::string_view toml);
RulesFile read_rules_file(const std::filesystem::path& file);

/// Adds `max_size=8` to `changes`, in place of any earlier value for that rule.
void add_assignment(RuleChanges& changes, std::string_view assignment);

struct RuleText {
  std::string_view name;
  std::string value;
};

/// In the order of docs/rules.md.
std::vector<RuleText> rule_texts(const Rules& rules);

/// Throws unless the rules that a host gives are those that its log has.
void require_same_rules(const Rules& given, const Rules& logged);

/// A file that `read_rules` reads back.
std::string to_toml(const Rules& rules);

}  // namespace partylog
