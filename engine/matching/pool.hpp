#pragma once

#include <map>
#include <set>

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>

#include <partylog/log/limits.hpp>

#include "engine/matching/lineup.hpp"
#include "engine/tuning.hpp"

namespace partylog {

/// The entries and open matches of one queue that agree in the attributes of `same`. It keeps the
/// entries by region, size of party and rating, so a search reads only the nearest few of each
/// size.
class Pool {
 public:
  struct Offer {
    Match match;
    /// Whether its teams are uneven, while entries come so fast that a better one is likely soon.
    bool is_worth_a_wait = false;
  };

  /// What is added must stay as it is until it is removed.
  void add(const Contender& contender);
  void remove(const Contender& contender);
  void add(const OpenMatch& match) { open_.insert(place_of(match)); }
  void remove(const OpenMatch& match) { open_.erase(place_of(match)); }

  /// Oldest first.
  const absl::btree_map<EntryId, const Contender*>& entries() const { return entries_; }
  bool has_open_matches() const { return !open_.empty(); }

  // In each of these, `now` gives the waits.

  /// The entries whose own search may have become worthwhile with `newcomer`, who has been added.
  std::vector<EntryId> roused_by(const Contender& newcomer, const QueueRules& queue,
                                 Time now) const;
  std::vector<EntryId> roused_by(const OpenMatch& match, const QueueRules& queue, Time now) const;

  // These two search with the allowance of `anchor`, and give a command without an id for a new
  // match.
  std::optional<Offer> match_for(const Contender& anchor, const QueueRules& queue, Time now) const;
  std::optional<Match> backfill_for(const Contender& anchor, const QueueRules& queue,
                                    Time now) const;

  /// Why `anchor` has no match, while the whole queue has `players`.
  EntryWaited obstacle_for(const Contender& anchor, const QueueRules& queue, Time now,
                           int players) const;

 private:
  using Lane = absl::btree_set<Neighbour>;
  /// By the size of party.
  using Region = std::map<int, Lane>;
  struct OpenPlace {
    double rating{};
    std::string_view id{};
    const OpenMatch* match = nullptr;

    friend auto operator<=>(const OpenPlace&, const OpenPlace&) = default;
  };

  /// Whom a search is for.
  struct Reach {
    double rating{};
    Allowance allowance{};
    /// Those whom it shuns are left out. It may be null.
    const Contender* anchor = nullptr;
  };

  static OpenPlace place_of(const OpenMatch& match) {
    return {match.seating.lowest, match.id, &match};
  }
  bool is_small() const { return entries_.size() <= limits::fully_searched_entries; }
  bool is_busy(Time now) const;
  LineupTerms terms_of(const Allowance& allowance, const QueueRules& queue) const;
  /// That of the oldest entry.
  Allowance widest(const QueueRules& queue, Time now) const;
  /// Sorted by rating, and with any anchor.
  std::vector<Neighbour> near(const Reach& reach, const std::string& region,
                              const QueueRules& queue) const;
  /// The best in the anchor's regions, or only in `region` if that is given.
  Lineup lineup_for(const Contender& anchor, const Seating& taken, std::string_view region,
                    const QueueRules& queue, Time now) const;

  absl::btree_map<EntryId, const Contender*> entries_;
  std::map<std::string, Region, std::less<>> regions_;
  std::set<OpenPlace> open_;
  int players_ = 0;
};

}  // namespace partylog
