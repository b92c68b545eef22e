#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "log/describe/describe.hpp"

namespace partylog {

/// The players of an erasure, numbered from 0. Every id in a log is looked up here.
class PlayerSet {
 public:
  enum class Number : std::uint32_t {};

  void add(const std::vector<PlayerId>& players) {
    for (const PlayerId& player : players) players_.emplace(player, static_cast<Number>(size()));
  }

  std::size_t size() const { return players_.size(); }
  bool contains(const PlayerId& player) const { return players_.contains(player); }
  bool contains(const std::same_as<AvoidedId> auto& player) const {
    return contains(PlayerId{player.str()});
  }
  std::optional<Number> number_of(const PlayerId& player) const {
    const auto found = players_.find(player);
    return found == players_.end() ? std::nullopt : std::optional{found->second};
  }

  /// Whether one of them is anywhere inside `value`.
  bool is_named_in(const auto& value) const {
    bool found = false;
    for_each_of<PlayerId>(value, [&](const PlayerId& id) { found = found || contains(id); });
    return found;
  }

  // Each id with its number, in no particular order.
  auto begin() const { return players_.begin(); }
  auto end() const { return players_.end(); }

 private:
  struct CachedHash {
    std::size_t operator()(const PlayerId& player) const { return cached_hash(player); }
  };

  boost::unordered_flat_map<PlayerId, Number, CachedHash> players_;
};

}  // namespace partylog
