#pragma once

#include <set>
#include <string>
#include <vector>

#include <partylog/log/commit.hpp>
#include <partylog/log/log.hpp>

#include "projections/erasure/player_set.hpp"
#include "projections/job.hpp"

namespace partylog {

/// Collects the text that can give some players away, wherever in a log it stands.
class PersonalText {
 public:
  explicit PersonalText(const std::vector<PlayerId>& players);

  /// Reads the log up to `last`. Throws `DamageError` and `Interrupted`.
  void read(Log& log, Position last, const Job& job = {});

  /// Takes in the names and the data that the players send in `commit`, whoever else has written
  /// the same.
  void add(const Commit& commit);
  void add(const PersonalText& more);

  /// All that an `Eraser` needs, with a new key.
  Forget plan() const;

 private:
  void add_ids_in(const auto& value);

  PlayerSet players_;
  /// Their names, and their ids if the log has them. A mistyped id may be an ordinary word.
  std::set<std::string> words_;
  std::set<std::string> only_theirs_;
};

}  // namespace partylog
