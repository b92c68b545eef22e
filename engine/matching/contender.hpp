#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <boost/container/small_vector.hpp>

#include "engine/decide/queue_terms.hpp"
#include "projections/state/state.hpp"

namespace partylog {

/// Some players and those whom they avoid, by the hashes of their ids. Two ids with one hash can
/// only keep players apart.
class Company {
 public:
  /// `profile` may be null.
  void add(const PlayerId& player, const Profile* profile);

  /// Whether either avoids a player of the other.
  bool shuns(const Company& other) const { return avoids(other) || other.avoids(*this); }
  std::size_t avoided() const { return avoided_.size(); }

 private:
  bool avoids(const Company& other) const {
    return std::ranges::any_of(other.players_, [&](std::uint32_t player) {
      return (avoided_bits_ >> player % 64U & 1U) != 0 &&
             std::ranges::binary_search(avoided_, player);
    });
  }

  boost::container::small_vector<std::uint32_t, 4> players_;
  /// Sorted.
  std::vector<std::uint32_t> avoided_;
  /// The remainders of those by 64, which spares most searches.
  std::uint64_t avoided_bits_ = 0;
};

/// Where an entry can meet others: its queue, and its values of the attributes in `same`.
struct PoolName {
  std::string queue{};
  std::string attributes{};

  friend auto operator<=>(const PoolName&, const PoolName&) = default;
};

/// An entry of a queue, as the matcher sees it.
struct Contender {
  EntryId entry{};
  Time queued_at{};
  int size{};
  /// The mean of those of its players who have one, or else 0.
  double rating{};
  Company company{};
  /// Those that its queue may come to allow, best first. Without `max_ping` there is one, of no
  /// region.
  std::vector<Ping> pings{};
  PoolName pool{};

  /// Null if it cannot play there.
  const Ping* ping_to(std::string_view region) const {
    const auto found = std::ranges::find(pings, region, &Ping::region);
    return found == pings.end() ? nullptr : &*found;
  }
};

/// Empty if no match under `queue` could hold it.
std::optional<Contender> contender_for(const Entry& entry, const QueueRules& queue,
                                       const State& state);

struct TeamLoad {
  int players = 0;
  /// The sum of its players'.
  double ratings = 0;
};

/// The seats of a match that are taken.
struct Seating {
  std::vector<TeamLoad> teams{};
  /// Of the ratings of its entries.
  double lowest = std::numeric_limits<double>::infinity();
  double highest = -std::numeric_limits<double>::infinity();
  Company company{};

  bool is_empty() const { return lowest > highest; }
};

/// A match that is open to backfill.
struct OpenMatch {
  std::string id{};
  std::string region{};
  Seating seating{};
  PoolName pool{};
};

/// Empty if no entry under `queue` could join it.
std::optional<OpenMatch> open_match_for(const LiveMatch& match, const QueueRules& queue,
                                        const State& state);

}  // namespace partylog
