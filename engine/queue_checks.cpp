#include "engine/queue_checks.hpp"

#include <bitset>

#include "engine/decide/queue_terms.hpp"
#include "log/requirements.hpp"
#include "log/text/text.hpp"

namespace partylog {
namespace {

void check_widening(std::string_view start_name, std::string_view stem, std::optional<int> start,
                    int step, std::optional<int> limit) {
  require(start || (step == 0 && !limit), "{0}_step and {0}_limit need {1}", stem, start_name);
  if (!start) return;
  check_range(start_name, *start, 0);
  check_range(fmt::format("{}_step", stem), step, 0);
  if (limit) check_range(fmt::format("{}_limit", stem), *limit, *start);
}

/// Each size of party that can queue must leave seats that others can fill.
void check_party_sizes(const QueueRules& queue, int max_size) {
  for (const int size : queue.party_sizes)
    check_range("each of party_sizes", size, 1, queue.team_size);
  const auto team_size = static_cast<std::size_t>(queue.team_size);
  std::vector<std::size_t> sizes;
  for (std::size_t size = 1; size <= std::min(team_size, static_cast<std::size_t>(max_size));
       ++size) {
    if (takes_party_of(queue, size)) sizes.push_back(size);
  }
  require(!sizes.empty(), "each of party_sizes is larger than max_size, {}", max_size);
  std::bitset<limits::match_players + 1> sums{1};
  for (std::size_t sum = 1; sum <= team_size; ++sum)
    sums[sum] = std::ranges::any_of(
        sizes, [&](std::size_t size) { return size <= sum && sums[sum - size]; });
  const auto least = static_cast<std::size_t>(allowance_after(never, queue).least_team);
  for (const std::size_t size : sizes) {
    bool fits = false;
    for (std::size_t team = std::max(least, size); team <= team_size; ++team)
      fits = fits || sums[team - size];
    require(fits,
            "party_sizes: no team can hold a party of {}, since no parties that can queue fill the "
            "other seats",
            size);
  }
}

void check_queue_rules(const QueueRules& queue, int max_size) {
  require(queue.team_size != 0, "give its team_size, from 1");
  check_range("teams", queue.teams, 1, limits::teams);
  check_range("team_size", queue.team_size, 1);
  require(queue.teams * queue.team_size <= limits::match_players,
          "{} teams of {} are more than the {} players that a match can have", queue.teams,
          queue.team_size, limits::match_players);
  if (queue.min_team_size) check_range("min_team_size", *queue.min_team_size, 1, queue.team_size);
  check_widening("rating_gap", "rating", queue.rating_gap, queue.rating_step, queue.rating_limit);
  check_widening("max_ping", "ping", queue.max_ping, queue.ping_step, queue.ping_limit);
  require(queue.widen_every >= std::chrono::seconds{1} && queue.widen_every != never,
          "widen_every must be at least 1s, and cannot be never");
  require(queue.accept_within != never, "accept_within cannot be never");
  require(queue.match_ttl > Duration::zero(), "match_ttl must be above 0s");
  require(queue.same.size() <= limits::properties_of_a_kind,
          "same has {} attributes; the limit is {}", queue.same.size(),
          limits::properties_of_a_kind);
  require(queue.party_sizes.size() <= limits::match_players, "party_sizes has more than {} sizes",
          limits::match_players);
  check_party_sizes(queue, max_size);
}

}  // namespace

void check_queues(const Rules& rules) {
  require(rules.queues.size() <= limits::queues, "there are {} queues; the limit is {}",
          rules.queues.size(), limits::queues);
  for (const auto& queue : rules.queues) {
    const std::string& name = queue.first;
    const bool is_plain = name.find_first_not_of(
                              "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-") ==
                          std::string::npos;
    require(is_plain && !name.empty() && name.size() <= limits::setting_bytes,
            "the queue's name {} is not 1 to {} of a-z, A-Z, 0-9, _ and -", quoted_input(name),
            limits::setting_bytes);
    naming("queues." + name, [&] { check_queue_rules(queue.second, rules.max_size); });
  }
}

}  // namespace partylog
