#pragma once

#include <span>
#include <vector>

#include "engine/matching/contender.hpp"

namespace partylog {

/// An entry near the one that a search is for. It repeats what most steps read of its contender.
struct Neighbour {
  double rating{};
  EntryId entry{};
  int size{};
  /// To the region that is being searched.
  int ping{};
  const Contender* contender = nullptr;

  friend bool operator<(const Neighbour& one, const Neighbour& other) {
    return std::pair{one.rating, one.entry} < std::pair{other.rating, other.entry};
  }
};

/// The entries that would take seats in a match.
struct Lineup {
  struct Place {
    const Contender* contender;
    std::size_t team;
  };

  std::vector<Place> places{};
  int players = 0;
  /// Between the lowest and the highest rating of the match's entries.
  double gap = 0;
  /// Between the weakest and the strongest team's mean rating, if the search has looked at that.
  double team_gap = 0;

  /// Parties often leave only one way to make the teams, so the choice of entries has to even them.
  /// A gap between teams decides more games than one as large between two players.
  double cost() const {
    constexpr double weight_of_teams = 4;
    return gap + weight_of_teams * team_gap;
  }
  bool is_better_than(const Lineup& other) const {
    return std::pair{-players, cost()} < std::pair{-other.players, other.cost()};
  }
};

struct LineupTerms {
  int team_size{};
  int least_team{};
  double rating_gap{};
  bool heeds_avoiding = true;
  /// If not, the search gives up after a number of steps that grows with the neighbours.
  bool is_exhaustive = false;
  bool heeds_teams = true;
};

/// Calls `visit` with each longest run of `sorted` that has so many `players`, and whose ratings
/// are within `gap` of one another and of all from `low` to `high`. It stops once that returns
/// true.
bool any_window(std::span<const Neighbour> sorted, double low, double high, double gap, int players,
                const auto& visit) {
  int held = 0;
  auto last = std::ranges::partition_point(
      sorted, [&](const Neighbour& next) { return high - next.rating > gap; });
  for (auto first = last; first != sorted.end(); held -= first++->size) {
    const double start = std::min(first->rating, low);
    const auto before = last;
    for (; last != sorted.end() && last->rating - start <= gap; ++last) held += last->size;
    if (last != before && held >= players && visit(std::span{first, last})) return true;
    if (first->rating >= low) break;
  }
  return false;
}

/// The fullest match that `anchor` can have with others of `sorted`, among which it is, and of
/// those one of low cost. It has no places if there is none. A new match has teams that
/// differ by at most one player, and a match with `taken` seats gets no more uneven than that or
/// than it is.
Lineup find_lineup(const Contender& anchor, std::span<const Neighbour> sorted, const Seating& taken,
                   const LineupTerms& terms);

/// Moves entries between the teams, so that their mean ratings are close, and next so that parties
/// meet parties of like size. Returns the gap that is left.
double balance(Lineup& lineup, const Seating& taken);

}  // namespace partylog
