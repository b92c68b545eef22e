#pragma once

#include <set>

#include <boost/unordered/unordered_flat_map.hpp>

#include "projections/state/state.hpp"

namespace partylog {

/// Tracks when each member will lose their seat unless they send a heartbeat. These deadlines are
/// not logged, so they restart each time the log is opened.
class Heartbeats {
 public:
  /// Gives every member the full timeout from `now`.
  void restart(const State& state, Time now);

  /// A member who plays a match has no deadline.
  void beat(const PlayerId& member, const State& state, Time now);

  /// Updates the deadlines for `commit`, the last one folded into `state`.
  void observe(const Commit& commit, const State& state);

  // As in `Engine`.
  void vouch_for(const PlayerId& player);
  void stop_vouching(const PlayerId& player, Time last_beat, const Rules& rules);
  Deadline due(std::string_view member, const Rules& rules, Time now) const;

  /// Null if there is none.
  const Timer* earliest() const { return timers_.empty() ? nullptr : &*timers_.begin(); }

 private:
  struct Vouched {
    int vouchers = 0;
    /// The timer that the player would otherwise have. Empty unless they are a member.
    Deadline due;
  };

  void set(const PlayerId& player, Deadline due);

  bool running_ = false;
  std::set<Timer> timers_;
  /// The keys point into the timers.
  boost::unordered_flat_map<std::string_view, std::set<Timer>::iterator> by_player_;
  boost::unordered_flat_map<PlayerId, Vouched, std::hash<PlayerId>> vouched_;
};

}  // namespace partylog
