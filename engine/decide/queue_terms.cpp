#include "engine/decide/queue_terms.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <partylog/log/limits.hpp>

namespace partylog {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

double widened(std::optional<int> start, int step, std::optional<int> limit, double steps) {
  if (!start) return unlimited;
  return step == 0 ? *start : std::min(*start + step * steps, limit ? *limit : unlimited);
}

/// Negative if they have none.
double ping_under(const std::string& key, const Properties* player) {
  if (player == nullptr) return -1;
  const auto found = player->numeric_properties.find(key);
  return found != player->numeric_properties.end() ? found->second : -1;
}

}  // namespace

const QueueRules* queue_named(const Rules& rules, std::string_view name) {
  const auto found = rules.queues.find(std::string{name});
  return found != rules.queues.end() ? &found->second : nullptr;
}

bool takes_party_of(const QueueRules& queue, std::size_t players) {
  const auto size = static_cast<int>(players);
  return queue.party_sizes.empty() ? size <= queue.team_size
                                   : std::ranges::count(queue.party_sizes, size) > 0;
}

bool suffices(const Profile* profile, const QueueRules& queue) {
  if (profile == nullptr) return !queue.rating_gap && queue.same.empty();
  return (profile->rating || !queue.rating_gap) &&
         std::ranges::all_of(
             queue.same, [&](const std::string& key) { return profile->attributes.contains(key); });
}

std::vector<Ping> pings_of(std::span<const Properties* const> players) {
  constexpr std::string_view prefix = "ping_";
  std::vector<Ping> pings;
  if (players.front() == nullptr) return pings;
  for (const auto& [key, first] : players.front()->numeric_properties) {
    if (!key.starts_with(prefix) || key == prefix) continue;
    double best = first;
    double worst = first;
    for (const Properties* player : players.subspan(1)) {
      best = std::min(best, ping_under(key, player));
      worst = std::max(worst, ping_under(key, player));
    }
    // Clients often send -1 for a region that did not answer.
    if (best >= 0 && worst <= limits::largest_count)
      pings.push_back({static_cast<int>(std::ceil(worst)), key.substr(prefix.size())});
  }
  std::ranges::sort(pings);
  return pings;
}

Allowance allowance_after(Duration wait, const QueueRules& queue) {
  const std::int64_t whole_steps = wait / queue.widen_every;
  const double steps = wait == never ? unlimited : static_cast<double>(whole_steps);
  const bool has_waited = wait >= queue.fill_wait && queue.fill_wait != never;
  return {widened(queue.rating_gap, queue.rating_step, queue.rating_limit, steps),
          widened(queue.max_ping, queue.ping_step, queue.ping_limit, steps),
          has_waited ? queue.min_team_size.value_or(queue.team_size) : queue.team_size};
}

Duration next_widening(Duration wait, const QueueRules& queue) {
  const Allowance now = allowance_after(wait, queue);
  const Allowance last = allowance_after(never, queue);
  const bool widens = now.rating_gap < last.rating_gap || now.ping < last.ping;
  return std::min(widens ? (wait / queue.widen_every + 1) * queue.widen_every : never,
                  now.least_team > last.least_team ? queue.fill_wait : never);
}

}  // namespace partylog
