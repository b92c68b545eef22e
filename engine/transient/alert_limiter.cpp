#include "engine/transient/alert_limiter.hpp"

#include <algorithm>

#include <partylog/log/limits.hpp>

#include "engine/tuning.hpp"

namespace partylog {
namespace {

/// How long after the last of so many alerts the next may come.
Duration pause_after(int alerts) {
  if (alerts < limits::free_alerts) return Duration::zero();
  // The shift stays small, since a count is forgotten once its pause is as long as the memory.
  return std::min<Duration>(limits::first_alert_wait * (1 << (alerts - limits::free_alerts)),
                            limits::alert_memory);
}

}  // namespace

Duration AlertLimiter::take(const PlayerId& from, const PlayerId& to, Time now) {
  by_sender_.sweep(now);
  std::vector<Count>& counts = by_sender_.keep(from, now + limits::alert_memory);
  counts.erase(counts.begin(),
               std::ranges::upper_bound(counts, now - limits::alert_memory, {}, &Count::last));

  int alerts = 0;
  if (const auto earlier = std::ranges::find(counts, to, &Count::to); earlier != counts.end()) {
    const Duration wait = earlier->last + pause_after(earlier->alerts) - now;
    if (wait > Duration::zero()) return wait;
    alerts = earlier->alerts;
    counts.erase(earlier);
  } else if (counts.size() == limits::alerted_players) {
    return counts.front().last + limits::alert_memory - now;
  }
  counts.push_back({to, alerts + 1, now});
  return Duration::zero();
}

void AlertLimiter::forgive(const PlayerId& from, const PlayerId& to) {
  auto* sender = by_sender_.table().edit(from.str());
  if (sender == nullptr) return;
  std::erase_if(sender->value, [&](const Count& count) { return count.to == to; });
  if (sender->value.empty()) by_sender_.erase(from);
}

}  // namespace partylog
