#pragma once

#include <map>
#include <memory>
#include <vector>

#include <partylog/replay/difference.hpp>

#include "replay/history/mentions.hpp"
#include "replay/history/names.hpp"
#include "replay/past/past_states.hpp"

namespace partylog {

/// Caches the histories and past states that explanations use, and reads each only as far as is
/// needed. The positions asked for must never decrease.
class HistoryCache {
 public:
  /// `commits` must outlive it.
  explicit HistoryCache(CommitCache& commits) : commits_(commits) {}

  Log& log() { return commits_.log(); }
  Mentions& of(const Mention& mention, Commits among = Commits::with_events);
  PastStates& states() { return states_; }
  Names& names() { return names_; }

  /// What a commit that set rules has changed. It may be any earlier one.
  const std::vector<RuleDifference>& rules_changed_by(const Commit& commit);
  /// How long before `commit` the previous one was written. It may be any earlier one.
  Duration silence_before(const Commit& commit) const;

 private:
  Rules rules_before(Position position);

  CommitCache& commits_;
  std::map<std::pair<Mention, Commits>, Mentions> mentions_;
  std::map<Position, std::vector<RuleDifference>> rule_changes_;
  PastStates states_{commits_};
  Names names_{commits_};
};

}  // namespace partylog
