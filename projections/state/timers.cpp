#include "projections/state/timers.hpp"

namespace partylog {
namespace {

Timer expiry_of(const PendingInvite& invite) {
  return {invite.expires_at.value(), TimerKind::invite, number(invite.id)};
}

}  // namespace

void Timers::erase(const Timer& timer) {
  // A timer that fires is the first, which needs no search.
  if (!others_.empty() && *others_.begin() == timer) {
    others_.erase(others_.begin());
  } else {
    others_.erase(timer);
  }
}

void Timers::insert(TimedInvite& invite) {
  if (invites_.empty() || expiry_of(invites_.back()) < expiry_of(invite)) {
    invites_.push_back(invite);
  } else {
    insert(expiry_of(invite));
  }
}

void Timers::erase(TimedInvite& invite) {
  invite.hook.is_linked() ? invite.hook.unlink() : erase(expiry_of(invite));
}

Deadline Timers::next_due() const {
  const Deadline invite = invites_.empty() ? Deadline{} : invites_.front().expires_at;
  return others_.empty() || (invite && *invite < others_.begin()->due) ? invite
                                                                       : others_.begin()->due;
}

std::optional<Timer> Timers::earliest() const {
  if (invites_.empty()) return others_.empty() ? std::nullopt : std::optional{*others_.begin()};
  const Timer invite = expiry_of(invites_.front());
  return others_.empty() ? invite : std::min(invite, *others_.begin());
}

std::vector<Timer> Timers::due_by(Time time) const {
  std::vector<Timer> due;
  for (auto invite = invites_.begin(); invite != invites_.end() && invite->expires_at <= time;
       ++invite)
    due.push_back(expiry_of(*invite));
  const auto invites = std::ssize(due);
  for (auto other = others_.begin(); other != others_.end() && other->due <= time; ++other)
    due.push_back(*other);
  std::ranges::inplace_merge(due, due.begin() + invites);
  return due;
}

}  // namespace partylog
