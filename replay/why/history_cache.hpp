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
  /// `log` must outlive the cache.
  explicit HistoryCache(Log& log);

  Log& log() { return log_; }
  Mentions& of(const Mention& mention, Commits among = Commits::with_events);
  PastStates& states() { return states_; }
  Names& names() { return names_; }
  const std::shared_ptr<Index>& index() const { return index_; }

  /// What a commit that set rules has changed. It may be any earlier one.
  const std::vector<RuleDifference>& rules_changed_by(const Commit& commit);
  /// How long before `commit` the previous one was written. It may be any earlier one.
  Duration silence_before(const Commit& commit) const;

 private:
  Rules rules_before(Position position);

  Log& log_;
  std::shared_ptr<Index> index_;
  Position base_;
  std::map<std::pair<Mention, Commits>, Mentions> mentions_;
  std::map<Position, std::vector<RuleDifference>> rule_changes_;
  PastStates states_{log_, index_.get()};
  Names names_{log_, index_};
};

}  // namespace partylog
