#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include <partylog/log/ids.hpp>
#include <partylog/log/limits.hpp>

#include "engine/matching/tickets/query.hpp"

namespace partylog {

/// An entry of the queue, as the matcher sees it.
struct Candidate {
  EntryId entry;
  /// Never null.
  std::shared_ptr<const Settings> settings;
  /// One for each player, which is null if they gave none.
  std::vector<std::shared_ptr<const Properties>> players;
  MatchQuery query{settings->query};

  int size() const { return static_cast<int>(players.size()); }
  int least() const { return std::max(settings->min_count, size()); }
  int most() const {
    return std::min(settings->max_count.value_or(least()), limits::match_players);
  }
  /// The largest multiple of `count_multiple` up to `most`.
  int largest() const { return most() - most() % settings->count_multiple; }
  /// Whether it would play in a match of so many players.
  bool takes(int total) const {
    return least() <= total && total <= most() && total % settings->count_multiple == 0;
  }

  /// Whether its query accepts every player of `other`.
  bool accepts(const Candidate& other) const {
    return query.accepts_all() || std::ranges::all_of(other.players, [&](const auto& properties) {
             return query.accepts({*other.settings, properties.get()});
           });
  }
  bool agrees_with(const Candidate& other) const { return accepts(other) && other.accepts(*this); }
};

using Candidates = std::vector<const Candidate*>;

/// Looks for the largest match that one candidate can have. Without queries it finds that if there
/// is one, within the limits on partners. With them it is a clique problem, so it tries only a
/// few groups of partners who all agree.
class MatchSearch {
 public:
  /// `first` and all partners must outlive it.
  explicit MatchSearch(const Candidate& first);

  /// Whether `partner` could be in a match with the first.
  bool suits(const Candidate& partner) const;
  /// Takes partners who suit, oldest first.
  void offer(const Candidate& partner);
  /// Whether the match is as large as it can be, or enough partners have been tried.
  bool is_done() const { return is_done_; }

  /// Empty if there is no match.
  Candidates best() const;

 private:
  /// Fills exactly so many seats with the earliest of the partners that it is offered.
  class Seating {
   public:
    Seating(const Candidate& first, int total);

    void offer(const Candidate& partner);
    bool is_full() const { return completing_.size() == 1 || completing_.back() != nullptr; }
    /// It must be full.
    Candidates lineup() const;

   private:
    const Candidate* first_;
    int total_;
    /// For each number of seats, the first partner who fills just those, with earlier partners.
    Candidates completing_;
  };

  /// Partners who all agree with one another.
  struct Group {
    Seating largest;
    Candidates members{};
    /// The players so far of each size and set of counts, since more than fit a match add nothing.
    std::map<std::tuple<int, int, int, int>, int> players_by_shape{};
  };

  /// False if `partner` disagrees with a member.
  bool offer_to(Group& group, const Candidate& partner);

  const Candidate& first_;
  /// The largest match that the first takes, if it takes any.
  int top_;
  Candidates partners_;
  std::vector<Group> groups_;
  bool is_done_ = false;
};

}  // namespace partylog
