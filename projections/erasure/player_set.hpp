#pragma once

#include <boost/unordered/unordered_flat_set.hpp>

#include "log/describe/describe.hpp"

namespace partylog {

/// The players of an erasure. Every id in a log is looked up here.
class PlayerSet {
 public:
  void add(const std::vector<PlayerId>& players) {
    players_.insert(players.begin(), players.end());
  }
  bool contains(const PlayerId& player) const { return players_.contains(player); }

  /// Whether one of them is anywhere inside `value`.
  bool is_named_in(const auto& value) const {
    bool found = false;
    for_each_of<PlayerId>(value, [&](const PlayerId& id) { found = found || contains(id); });
    return found;
  }

  // In no particular order.
  auto begin() const { return players_.begin(); }
  auto end() const { return players_.end(); }

 private:
  struct CachedHash {
    std::size_t operator()(const PlayerId& player) const { return cached_hash(player); }
  };

  boost::unordered_flat_set<PlayerId, CachedHash> players_;
};

}  // namespace partylog
