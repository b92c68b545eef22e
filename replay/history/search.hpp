#pragma once

#include <optional>
#include <string>
#include <vector>

#include <partylog/replay/history.hpp>

#include "log/describe/describe.hpp"
#include "log/store/commit_reader.hpp"
#include "projections/index/history_index.hpp"

namespace partylog {

using Index = std::shared_ptr<const std::vector<Run>>;

/// Empty if it cannot be read, which makes a search slower and changes no answer.
Index shared_index(Log& log);

/// The implementation of `History`, with the same contracts.
class Search {
 public:
  /// With a `code_hash`, it keeps only the commit that created that code.
  Search(Log& log, Index index, Filter filter, std::string code_hash = {});

  /// Reads nothing at or past `end`.
  const Commit* next(Position end = Position{INT64_MAX});
  bool is_over() const { return is_over_; }

 private:
  void skip_runs(Position end);
  bool may_matter(const Run& run) const;
  bool keeps(const Commit& commit) const;
  /// Whether the commit is part of the player's history. It must be called for every commit that
  /// names the player.
  bool follow_player(const Commit& commit);
  void set_party_of_player(std::optional<PartyId> party);

  Log& log_;
  Index index_;
  std::size_t next_run_ = 0;
  Filter filter_;
  std::string code_hash_;
  std::optional<Mention> player_, subject_;
  std::optional<PartyId> party_of_player_;
  Mention mention_of_party_{};
  std::optional<CommitReader> reader_;
  bool was_at_end_ = false;
  bool is_over_ = false;
};

template <class Name>
bool names(const auto& value, const Name& name) {
  bool found = false;
  for_each_of<Name>(value, [&](const Name& candidate) { found = found || candidate == name; });
  return found;
}

}  // namespace partylog
