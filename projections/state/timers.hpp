#pragma once

#include <optional>
#include <set>
#include <vector>

#include <boost/intrusive/list.hpp>

#include <partylog/projections/party.hpp>

#include "projections/state/timer.hpp"

namespace partylog {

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
  void insert(Timer timer) { others_.insert(others_.end(), std::move(timer)); }
  void erase(const Timer& timer);

  /// `invite` must expire, and stay as it is until it is erased.
  void insert(TimedInvite& invite);
  void erase(TimedInvite& invite);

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
