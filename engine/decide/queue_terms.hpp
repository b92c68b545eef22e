#pragma once

// What a queue's rules ask of an entry. Queueing checks it, and so does the matcher, since the
// rules may have changed.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <partylog/log/rules.hpp>
#include <partylog/log/settings.hpp>

namespace partylog {

/// Null if there is none of that name.
const QueueRules* queue_named(const Rules& rules, std::string_view name);

bool takes_party_of(const QueueRules& queue, std::size_t players);

/// Whether it has the rating and the attributes that `queue` goes by. It may be null.
bool suffices(const Profile* profile, const QueueRules& queue);

/// The worst ping of an entry's players to one region, rounded up to a millisecond.
struct Ping {
  int milliseconds{};
  std::string region{};

  friend auto operator<=>(const Ping&, const Ping&) = default;
};

/// For each region to which all of `players` have a ping, best first. Any of them may be null.
std::vector<Ping> pings_of(std::span<const Properties* const> players);

/// What a match may use of its oldest entry. Where a queue has no limit, it is infinite.
struct Allowance {
  double rating_gap{};
  double ping{};
  int least_team{};
};

/// For a `wait` of `never`, it is the most that any entry gets.
Allowance allowance_after(Duration wait, const QueueRules& queue);

/// The next wait after `wait` at which the allowance grows; `never` if there is none.
Duration next_widening(Duration wait, const QueueRules& queue);

}  // namespace partylog
