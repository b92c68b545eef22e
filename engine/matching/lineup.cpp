#include "engine/matching/lineup.hpp"

#include <bitset>
#include <cmath>
#include <numeric>

#include <partylog/log/limits.hpp>

namespace partylog {
namespace {

/// Packs parties into teams by depth-first search, trying the nearest ratings first. Teams with as
/// many players are interchangeable, so it only counts the teams of each load.
class Packing {
 public:
  Packing(const Contender& anchor, const Seating& taken, const LineupTerms& terms)
      : anchor_(anchor), taken_(taken), terms_(terms) {
    for (const TeamLoad& team : taken.teams) {
      seated_ += team.players;
      fullest_ = std::max(fullest_, team.players);
    }
  }

  /// How many players have to come for any match.
  int least_players() const { return taken_.is_empty() ? teams() * terms_.least_team : 1; }

  void try_window(std::span<const Neighbour> window) {
    arrange(window);
    const int reachable = std::min(terms_.team_size, (seated_ + left_total_) / teams());
    const int smallest = taken_.is_empty() ? terms_.least_team : fullest_;
    for (int least = reachable; least >= smallest; --least) {
      if (fill(least, std::min(least + 1, terms_.team_size))) return;
    }
    if (!taken_.is_empty()) fill(0, std::min(fullest_, terms_.team_size));
  }

  Lineup best() && { return std::move(best_); }

 private:
  using Sums = std::bitset<limits::match_players + 1>;
  struct Choice {
    const Contender* contender;
    /// Of its team before it.
    int load;
  };

  int teams() const { return static_cast<int>(taken_.teams.size()); }
  static int& at(std::vector<int>& counts, int index) {
    return counts[static_cast<std::size_t>(index)];
  }

  void arrange(std::span<const Neighbour> window) {
    order_.assign(window.begin(), window.end());
    std::ranges::sort(order_, {}, [&](const Neighbour& next) {
      return std::tuple{next.contender != &anchor_, std::abs(next.rating - anchor_.rating),
                        next.entry};
    });
    sums_.assign(order_.size() + 1, Sums{1});
    left_.assign(static_cast<std::size_t>(terms_.team_size) + 1, 0);
    left_total_ = 0;
    for (std::size_t index = order_.size(); index-- > 0;) {
      const int size = order_[index].size;
      sums_[index] = sums_[index + 1] | sums_[index + 1] << static_cast<std::size_t>(size);
      at(left_, size) += size;
      left_total_ += size;
    }
  }

  /// Whether there is a match with teams of these sizes. True also if no such match could be
  /// better.
  bool fill(int least, int most) {
    if (teams() * most - seated_ < best_.players) return true;
    least_ = least;
    most_ = most;
    by_load_.assign(static_cast<std::size_t>(std::max(most, fullest_)) + 1, 0);
    for (const TeamLoad& team : taken_.teams) ++at(by_load_, team.players);
    constexpr std::int64_t steps_for_each = 32;
    steps_ = terms_.is_exhaustive ? INT64_MAX : steps_for_each * std::ssize(order_);
    has_found_ = false;
    place(0, taken_.lowest, taken_.highest);
    return has_found_;
  }

  /// False only if the entries from `next` on cannot bring each team to its size.
  bool may_complete(std::size_t next) {
    const int slack = most_ - least_;
    int missing = 0;
    int fitting = std::accumulate(left_.begin(), left_.begin() + slack + 1, 0);
    for (int gap = 1; gap <= least_; ++gap) {
      const int count = at(by_load_, least_ - gap);
      missing += count * gap;
      fitting += at(left_, gap + slack);
      const auto is_sum = [&](int sum) { return sums_[next][static_cast<std::size_t>(sum)]; };
      if (count > 0 && (missing > fitting || !(is_sum(gap) || is_sum(gap + slack)))) return false;
    }
    return true;
  }

  bool is_shunned(const Contender& contender) const {
    const auto shuns = [&](const Choice& choice) {
      return choice.contender->company.shuns(contender.company);
    };
    return terms_.heeds_avoiding &&
           (taken_.company.shuns(contender.company) || std::ranges::any_of(chosen_, shuns));
  }

  /// Once it has a match, it only looks for cheaper ones.
  bool is_too_wide(double low, double high) const {
    return has_found_ && high - low >= best_.cost();
  }

  void place(std::size_t first, double low, double high) {
    std::size_t next = first;
    // The anchor is first, and cannot be passed over.
    const std::size_t end = first == 0 ? 1 : order_.size();
    const bool is_full = seated_ + players_ >= teams() * most_ && fullest_ <= most_;
    for (; !is_full && next < end && steps_ > 0 && !is_too_wide(low, high) && may_complete(next);
         ++next) {
      --steps_;
      const Neighbour& entry = order_[next];
      at(left_, entry.size) -= entry.size;
      const double lower = std::min(low, entry.rating);
      const double higher = std::max(high, entry.rating);
      if (!is_too_wide(lower, higher) && !is_shunned(*entry.contender)) seat(next, lower, higher);
    }
    while (next > first) {
      const int size = order_[--next].size;
      at(left_, size) += size;
    }
    if (first > 0 && std::all_of(by_load_.begin(), by_load_.begin() + least_, std::logical_not{}))
      keep(high - low);
  }

  /// Tries the fullest team first, which leaves room for larger parties.
  void seat(std::size_t index, double low, double high) {
    const Neighbour& entry = order_[index];
    players_ += entry.size;
    for (int load = most_ - entry.size; load >= 0; --load) {
      if (at(by_load_, load) == 0) continue;
      --at(by_load_, load);
      ++at(by_load_, load + entry.size);
      chosen_.push_back({entry.contender, load});
      place(index + 1, low, high);
      chosen_.pop_back();
      --at(by_load_, load + entry.size);
      ++at(by_load_, load);
    }
    players_ -= entry.size;
  }

  void keep(double gap) {
    constexpr std::int64_t steps_to_improve = 256;
    if (!std::exchange(has_found_, true)) steps_ = std::min(steps_, steps_to_improve);
    Lineup found{.players = players_, .gap = gap};
    if (!found.is_better_than(best_)) return;
    std::vector<TeamLoad> loads = taken_.teams;
    found.places.reserve(chosen_.size());
    for (const auto& [contender, load] : chosen_) {
      const auto team = std::ranges::find(loads, load, &TeamLoad::players);
      team->players += contender->size;
      found.places.push_back({contender, static_cast<std::size_t>(team - loads.begin())});
    }
    // More entries than this can always be shared evenly enough.
    constexpr std::size_t few_entries = 8;
    if (terms_.heeds_teams && chosen_.size() <= few_entries)
      found.team_gap = balance(found, taken_);
    if (found.is_better_than(best_)) best_ = std::move(found);
  }

  const Contender& anchor_;
  const Seating& taken_;
  const LineupTerms& terms_;
  int seated_ = 0;
  int fullest_ = 0;

  std::vector<Neighbour> order_;
  /// The numbers of players that some of the entries from each on add up to.
  std::vector<Sums> sums_;
  /// By the size of their party, the players who have not been tried yet.
  std::vector<int> left_;
  int left_total_ = 0;

  int least_ = 0;
  int most_ = 0;
  std::vector<int> by_load_;
  std::vector<Choice> chosen_;
  int players_ = 0;
  std::int64_t steps_ = 0;
  bool has_found_ = false;
  Lineup best_;
};

}  // namespace

Lineup find_lineup(const Contender& anchor, std::span<const Neighbour> sorted, const Seating& taken,
                   const LineupTerms& terms) {
  const double low = std::min(anchor.rating, taken.lowest);
  const double high = std::max(anchor.rating, taken.highest);
  // The players who are there may have been allowed more.
  const double gap = std::max(terms.rating_gap, taken.highest - taken.lowest);
  if (high - low > gap) return {};
  Packing packing{anchor, taken, terms};
  any_window(sorted, low, high, gap, packing.least_players(),
             [&](std::span<const Neighbour> window) {
               packing.try_window(window);
               return false;
             });
  return std::move(packing).best();
}

}  // namespace partylog
