#include <bit>
#include <cmath>

#include <boost/container/static_vector.hpp>

#include "engine/matching/lineup.hpp"

namespace partylog {
namespace {

struct Side : TeamLoad {
  /// The sum of the squares of its parties' sizes, which is larger for larger parties.
  int lumpiness = 0;

  void add(const Contender& contender, int sign) {
    players += sign * contender.size;
    ratings += sign * contender.size * contender.rating;
    lumpiness += sign * contender.size * contender.size;
  }
  double mean() const { return ratings / std::max(players, 1); }
};

/// The gap is rounded, so that errors of arithmetic break no tie.
std::pair<double, int> unevenness(const Side& one, const Side& other) {
  constexpr double precision = 1024;
  return {std::round(std::abs(one.mean() - other.mean()) * precision),
          std::abs(one.lumpiness - other.lumpiness)};
}

/// Improves two teams at a time, by trying every way to share some of their entries between them.
class Balancer {
 public:
  Balancer(Lineup& lineup, const Seating& taken) : teams_(taken.teams.size()) {
    for (const TeamLoad& load : taken.teams) sides_.push_back({load});
    for (Lineup::Place& place : lineup.places) {
      sides_[place.team].add(*place.contender, 1);
      teams_[place.team].push_back(&place);
    }
  }

  double run() {
    // One round is exact for two teams of few entries.
    constexpr int most_rounds = 4;
    const bool is_exact = teams_.size() == 2 && teams_[0].size() + teams_[1].size() <= at_once;
    bool has_moved = true;
    for (int round = 0; has_moved && round < (is_exact ? 1 : most_rounds); ++round) {
      has_moved = false;
      for (std::size_t one = 0; one < teams_.size(); ++one) {
        for (std::size_t other = 0; other < one; ++other)
          has_moved = share(one, other) || has_moved;
      }
    }
    const auto [weakest, strongest] = std::ranges::minmax(sides_, {}, &Side::mean);
    return strongest.mean() - weakest.mean();
  }

 private:
  static constexpr std::size_t at_once = 12;

  /// Returns whether it has moved any. Those that it has tried go last, so that others come next.
  bool share(std::size_t one, std::size_t other) {
    boost::container::static_vector<Lineup::Place*, at_once> loose;
    const std::size_t of_one =
        std::max(at_once / 2, at_once - std::min(at_once, teams_[other].size()));
    for (const std::size_t team : {one, other}) {
      std::vector<Lineup::Place*>& places = teams_[team];
      const std::size_t count =
          std::min(places.size(), team == one ? of_one : at_once - loose.size());
      const auto end = places.begin() + static_cast<std::ptrdiff_t>(count);
      loose.insert(loose.end(), places.begin(), end);
      places.erase(places.begin(), end);
    }
    const unsigned moves = best_moves({loose.data(), loose.size()}, one, other);
    for (unsigned index = 0; Lineup::Place* place : loose) {
      if ((moves >> index++ & 1U) != 0) {
        sides_[place->team].add(*place->contender, -1);
        place->team = one + other - place->team;
        sides_[place->team].add(*place->contender, 1);
      }
      teams_[place->team].push_back(place);
    }
    return moves != 0;
  }

  /// A bit for each of `loose` that should change sides. A Gray code moves one at each step.
  unsigned best_moves(std::span<Lineup::Place* const> loose, std::size_t one,
                      std::size_t other) const {
    Side first = sides_[one];
    Side second = sides_[other];
    std::pair least = unevenness(first, second);
    unsigned best = 0;
    for (unsigned step = 1; step < 1U << loose.size(); ++step) {
      const unsigned moves = step ^ step >> 1U;
      const auto index = static_cast<unsigned>(std::countr_zero(step));
      const bool is_moved = (moves >> index & 1U) != 0;
      const int sign = is_moved == (loose[index]->team == one) ? -1 : 1;
      first.add(*loose[index]->contender, sign);
      second.add(*loose[index]->contender, -sign);
      if (first.players != sides_[one].players && first.players != sides_[other].players) continue;
      if (const std::pair found = unevenness(first, second); found < least) {
        least = found;
        best = moves;
      }
    }
    return best;
  }

  std::vector<Side> sides_;
  std::vector<std::vector<Lineup::Place*>> teams_;
};

}  // namespace

double balance(Lineup& lineup, const Seating& taken) { return Balancer{lineup, taken}.run(); }

}  // namespace partylog
