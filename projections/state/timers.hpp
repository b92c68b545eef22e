#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include <boost/intrusive/list.hpp>

#include <partylog/log/commands.hpp>
#include <partylog/projections/party.hpp>

namespace partylog {

/// Sorts in firing order.
struct Timer {
  Time due{};
  TimerKind kind{};
  // `id`, `player` or both identify what the timer is for.
  std::int64_t id = 0;
  PlayerId player{};

  static Timer of(const Timeout& timeout, Time due) {
    return {due, timeout.timer, timeout.id.value_or(0), timeout.player.value_or(PlayerId{})};
  }

  Timeout command() const {
    Timeout timeout{.timer = kind};
    if (id != 0) timeout.id = id;
    if (!player.empty()) timeout.player = player;
    return timeout;
  }

  friend std::strong_ordering operator<=>(const Timer&, const Timer&) = default;
};

/// An invite that can be in the `Timers`.
struct TimedInvite : PendingInvite {
  boost::intrusive::list_member_hook<boost::intrusive::link_mode<boost::intrusive::auto_unlink>>
      hook{};
};

/// The state's timers, in firing order.
///
/// Most are those of invites, which nearly always expire in the order in which they were sent, and
/// nearly always end before that. These are in an intrusive list, and all others in a tree.
class Timers {
 public:
  /// Where a timer is, which saves searching for it. Empty if it is not running.
  using Place = std::optional<std::set<Timer>::const_iterator>;

  /// Replaces the timer at `place`. Either may be empty.
  void set(Place& place, std::optional<Timer> timer);

  void insert(Timer timer) { others_.insert(others_.end(), std::move(timer)); }
  void erase(const Timer& timer);

  /// `invite` must expire, and stay as it is until it is erased.
  void insert(TimedInvite& invite);
  void erase(TimedInvite& invite);

  /// Brings what erasing `invite` would write to into the processor's cache.
  static void prefetch_neighbours(const TimedInvite& invite);

  Deadline next_due() const;
  std::optional<Timer> earliest() const;
  /// The first `most` of those that are due by `time`, in order.
  std::vector<Timer> due_by(Time time = Time::max(), std::size_t most = SIZE_MAX) const;

 private:
  boost::intrusive::list<
      TimedInvite,
      boost::intrusive::member_hook<TimedInvite, decltype(TimedInvite::hook), &TimedInvite::hook>,
      boost::intrusive::constant_time_size<false>>
      invites_;
  std::set<Timer> others_;
};

}  // namespace partylog
