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
  std::string name;
  std::string value;
};

/// In the order of docs/rules.md, and then each queue's, as `queues.NAME.RULE`.
std::vector<RuleText> rule_texts(const Rules& rules);

struct ChangedRule {
  std::string name;
  std::string before;
  std::string after;
};

/// Each rule of a queue that one side lacks is `none` there.
std::vector<ChangedRule> changed_rules(const Rules& before, const Rules& after);

/// The queue that a rule such as `queues.duel.teams` is of; empty for any other rule.
std::string queue_of_rule(std::string_view rule);

/// Throws unless the rules that a host gives are those that its log has.
void require_same_rules(const Rules& given, const Rules& logged);

/// A file that `read_rules` reads back.
std::string to_toml(const Rules& rules);

}  // namespace partylog
