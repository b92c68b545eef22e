#pragma once

#include <functional>
#include <queue>

#include <boost/unordered/unordered_flat_map.hpp>

#include <partylog/log/ids.hpp>
#include <partylog/log/time.hpp>

namespace partylog::server {

/// The players whom an edge vouches for, and when it last heard each one's heartbeat.
class EdgeHeartbeats {
 public:
  /// False if the player is new, and the owner has to be told.
  bool beat(const PlayerId& player, Time now) {
    const bool is_new = last_beats_.insert_or_assign(player, now).second;
    if (is_new) checks_.emplace(now, player);
    return !is_new;
  }

  Deadline last_beat(const PlayerId& player) const {
    const auto found = last_beats_.find(player);
    return found != last_beats_.end() ? found->second : Deadline{};
  }

  /// Forgets those who have been silent since `since`, and calls `tell(player, last beat)` for
  /// each.
  void take_silent(Time since, const auto& tell) {
    while (!checks_.empty() && checks_.top().first <= since) {
      const PlayerId player = checks_.top().second;
      checks_.pop();
      if (const Time last = last_beats_.at(player); last > since) {
        checks_.emplace(last, player);
      } else {
        last_beats_.erase(player);
        tell(player, last);
      }
    }
  }

 private:
  /// A heartbeat of the player's, which need not be the last.
  using Check = std::pair<Time, PlayerId>;

  boost::unordered_flat_map<PlayerId, Time, std::hash<PlayerId>> last_beats_;
  std::priority_queue<Check, std::vector<Check>, std::greater<>> checks_;
};

}  // namespace partylog::server
