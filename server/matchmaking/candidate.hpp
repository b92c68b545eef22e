#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include <partylog/log/ids.hpp>

#include "server/limits.hpp"
#include "server/matchmaking/query.hpp"

namespace partylog::server {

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

}  // namespace partylog::server
