#pragma once

#include <map>
#include <set>

#include <absl/container/btree_set.h>

#include <partylog/log/commands.hpp>

#include "engine/matching/tickets/match_search.hpp"

namespace partylog {

/// The entries that bring their own counts and query. Those that have found no match cannot match
/// one another, so it only looks for matches of new entries, and only among those of their mode
/// that have the texts and numbers that they ask for.
class TicketPool {
 public:
  /// It replaces an earlier one of the same entry, and counts as new.
  void add(Candidate candidate);
  void remove(EntryId entry);

  bool has_new_entries() const { return !new_.empty(); }
  /// Takes the oldest new entry, and gives the largest match that it can have with the oldest
  /// partners, from its own region if that has enough. The match is named by its oldest entry. Its
  /// entries are removed.
  std::optional<Match> match_next();

 private:
  /// A mode and a game mode, with a key and its text. A region is under the empty key.
  using Key = std::tuple<Mode, std::string, std::string, std::optional<std::string>>;
  using Postings = std::map<EntryId, const Candidate*>;

  using Numbers = absl::btree_set<std::pair<double, EntryId>>;

  /// The candidates that can be in a match with `first` all have `pool`.
  Candidates search(const Candidate& first, const Key& pool) const;
  /// The shortest list of which all that `first` accepts are part.
  const Postings& with_texts_for(const Candidate& first, const Postings& in_pool) const;
  /// The same by its ranges, oldest first. Empty if each has more than `most`.
  std::optional<std::vector<EntryId>> with_numbers_for(const Candidate& first,
                                                       std::size_t most) const;

  static Key region_of(const Candidate& candidate);
  static Key any_region_of(const Candidate& candidate);
  static std::vector<Key> keys_of(const Candidate& candidate);

  std::map<EntryId, Candidate> candidates_;
  std::map<Key, Postings> postings_;
  /// Their keys have no text.
  std::map<Key, Numbers> numbers_;
  std::set<EntryId> new_;
};

}  // namespace partylog
