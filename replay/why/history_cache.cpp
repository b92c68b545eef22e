#include "replay/why/history_cache.hpp"

#include "replay/past/differing_rules.hpp"

namespace partylog {

Mentions& HistoryCache::of(const Mention& mention, Commits among) {
  return mentions_.try_emplace({mention, among}, commits_, mention, among).first->second;
}

const std::vector<RuleDifference>& HistoryCache::rules_changed_by(const Commit& commit) {
  if (const auto known = rule_changes_.find(commit.position); known != rule_changes_.end())
    return known->second;
  std::vector<RuleDifference> changes;
  for_each_of<Rules>(commit, [&](const Rules& rules) {
    changes = differing_rules(rules_before(commit.position), rules);
  });
  return rule_changes_[commit.position] = std::move(changes);
}

Duration HistoryCache::silence_before(const Commit& commit) const {
  const Time previous = time_near(commits_.log(), commit.position - 1);
  return previous == Time::min() ? Duration{} : commit.at - previous;
}

Rules HistoryCache::rules_before(Position position) {
  Mentions host{commits_, HostChange{}};
  const Commit* previous = host.last_before(position, has_event<is_any<RulesChanged>>);
  if (previous == nullptr)
    return PastStates{commits_}.after(std::max(commits_.base(), Position{1}))->rules;
  return previous->events.front().as<RulesChanged>()->rules;
}

}  // namespace partylog
