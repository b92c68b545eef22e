#include "engine/soft/refusal_cap.hpp"

#include <partylog/log/limits.hpp>

namespace partylog {

bool RefusalCap::admit(const PlayerId& actor, Reason reason, Time now) {
  windows_.sweep(now);
  const Window* open = windows_.find(actor, now);
  const Window window = open != nullptr ? *open : Window{.since = now};
  if (window.recorded == limits::recorded_refusals) {
    ++counts_[{window.since, actor}][reason];
    return false;
  }
  windows_.keep(actor, window.since + limits::refusal_window) = {window.since, window.recorded + 1};
  return true;
}

Deadline RefusalCap::next_deadline() const {
  return counts_.empty() ? Deadline{} : counts_.begin()->first.first + limits::refusal_window;
}

RefusalsCounted RefusalCap::take_next() {
  const auto next = counts_.extract(counts_.begin());
  const auto& [since, actor] = next.key();
  RefusalsCounted counted{.since = since};
  if (!actor.empty()) counted.player = actor;
  for (const auto& [reason, count] : next.mapped()) counted.counts.push_back({reason, count});
  return counted;
}

}  // namespace partylog
