#pragma once

#include <functional>
#include <map>
#include <set>

#include <partylog/log/commands.hpp>

#include "server/matchmaking/match_search.hpp"

namespace partylog::server {

/// The built-in matcher. Entries that have found no match cannot match one another, so it only
/// looks for matches of new entries, and only among those of their mode that have the texts they
/// ask for.
class Matcher {
 public:
  /// It replaces an earlier one of the same entry, and counts as new.
  void add(Candidate candidate);
  void remove(EntryId entry);

  bool has_new_entries() const { return !new_.empty(); }
  /// Takes the oldest new entry, and gives the largest match that it can have with the oldest
  /// partners, from its own region if that has enough. The match is named by its oldest entry. Its
  /// entries stay until they are removed.
  std::optional<Match> match_next(const std::function<bool(EntryId)>& is_available);

 private:
  /// A mode and a game mode, with a key and its text. A region is under the empty key.
  using Term = std::tuple<Mode, std::string, std::string, std::optional<std::string>>;
  using Postings = std::map<EntryId, const Candidate*>;

  /// The candidates that can be in a match with `first` all have `pool`.
  Lineup search(const Candidate& first, const Term& pool,
                const std::function<bool(EntryId)>& is_available) const;

  static Term region_of(const Candidate& candidate);
  static Term any_region_of(const Candidate& candidate);
  static std::vector<Term> terms_of(const Candidate& candidate);

  std::map<EntryId, Candidate> candidates_;
  std::map<Term, Postings> postings_;
  std::set<EntryId> new_;
};

}  // namespace partylog::server
