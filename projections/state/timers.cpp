#include "projections/state/timers.hpp"

#include "log/platform/cache_hints.hpp"

namespace partylog {
namespace {

Timer expiry_of(const PendingInvite& invite) {
  return {invite.expires_at.value(), TimerKind::invite, number(invite.id)};
}

}  // namespace

void Timers::set(Place& place, std::optional<Timer> timer) {
  if (place && timer == **place) return;
  if (place) others_.erase(*std::exchange(place, std::nullopt));
  if (timer) place = others_.insert(others_.end(), *std::move(timer));
}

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

void Timers::prefetch_neighbours(const TimedInvite& invite) {
  using Links = decltype(invites_)::node_traits;
  if (!invite.hook.is_linked()) return;
  prefetch_memory(Links::get_next(invite.hook.this_ptr()));
  prefetch_memory(Links::get_previous(invite.hook.this_ptr()));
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

std::vector<Timer> Timers::due_by(Time time, std::size_t most) const {
  std::vector<Timer> due;
  if (most != SIZE_MAX) due.reserve(most);
  auto invite = invites_.begin();
  auto other = others_.begin();
  while (due.size() < most && (invite != invites_.end() || other != others_.end())) {
    const bool is_invite =
        invite != invites_.end() && (other == others_.end() || expiry_of(*invite) < *other);
    Timer next = is_invite ? expiry_of(*invite++) : *other++;
    if (next.due > time) break;
    due.push_back(std::move(next));
  }
  return due;
}

}  // namespace partylog
