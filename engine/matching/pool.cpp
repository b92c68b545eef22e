#include "engine/matching/pool.hpp"

#include <cmath>
#include <numeric>

#include "engine/tuning.hpp"

namespace partylog {
namespace {

/// Calls `visit` with the elements of `sorted`, nearest to `rating` first, until it returns false.
/// Those of one rating come in their order, which for entries is the oldest first.
void for_each_nearest(const auto& sorted, double rating, const auto& visit) {
  auto above = sorted.lower_bound({rating});
  for (auto below = above; above != sorted.end() || below != sorted.begin();) {
    if (below == sorted.begin() ||
        (above != sorted.end() && above->rating - rating <= rating - std::prev(below)->rating)) {
      if (!visit(*above++)) return;
      continue;
    }
    const auto end = below--;
    if (below != sorted.begin() && std::prev(below)->rating == below->rating)
      below = sorted.lower_bound({below->rating});
    for (auto next = below; next != end; ++next) {
      if (!visit(*next)) return;
    }
  }
}

int players_among(std::span<const Neighbour> entries) {
  return std::transform_reduce(entries.begin(), entries.end(), 0, std::plus{},
                               std::mem_fn(&Neighbour::size));
}

Seating no_seats(const QueueRules& queue) {
  return {std::vector<TeamLoad>(static_cast<std::size_t>(queue.teams))};
}

/// That in which the worst ping is lowest.
std::string best_region(const Lineup& lineup) {
  Ping best{INT32_MAX};
  for (Ping worst : lineup.places.front().contender->pings) {
    for (const Lineup::Place& place : lineup.places) {
      const Ping* own = place.contender->ping_to(worst.region);
      worst.milliseconds =
          std::max(worst.milliseconds, own != nullptr ? own->milliseconds : INT32_MAX);
    }
    best = std::min(best, worst);
  }
  return best.region;
}

Match command_for(Lineup lineup, const Seating& taken) {
  std::ranges::sort(lineup.places, {},
                    [](const Lineup::Place& place) { return place.contender->entry; });
  Match match;
  match.teams.resize(taken.teams.size());
  for (const auto& [contender, team] : lineup.places) {
    match.entries.push_back(contender->entry);
    match.teams[team].push_back(contender->entry);
  }
  if (taken.is_empty()) {
    std::ranges::sort(match.teams);
    match.region = best_region(lineup);
  }
  return match;
}

/// Events have whole numbers, and no infinite ones.
int rounded_up(double value) {
  return static_cast<int>(std::min<double>(std::ceil(value), limits::largest_rating));
}

}  // namespace

void Pool::add(const Contender& contender) {
  entries_.emplace(contender.entry, &contender);
  players_ += contender.size;
  for (const auto& [ping, region] : contender.pings)
    regions_[region][contender.size].insert(
        {contender.rating, contender.entry, contender.size, ping, &contender});
}

void Pool::remove(const Contender& contender) {
  entries_.erase(contender.entry);
  players_ -= contender.size;
  for (const Ping& ping : contender.pings) {
    const auto region = regions_.find(ping.region);
    const auto lane = region->second.find(contender.size);
    lane->second.erase({contender.rating, contender.entry});
    if (lane->second.empty()) region->second.erase(lane);
    if (region->second.empty()) regions_.erase(region);
  }
}

bool Pool::is_busy(Time now) const {
  return !is_small() &&
         std::prev(entries_.end(), limits::fully_searched_entries)->second->queued_at >
             now - std::chrono::seconds{1};
}

LineupTerms Pool::terms_of(const Allowance& allowance, const QueueRules& queue) const {
  return {queue.team_size, allowance.least_team, allowance.rating_gap, true, is_small()};
}

Allowance Pool::widest(const QueueRules& queue, Time now) const {
  return allowance_after(now - entries_.begin()->second->queued_at, queue);
}

std::vector<Neighbour> Pool::near(const Reach& reach, const std::string& region,
                                  const QueueRules& queue) const {
  const Contender* anchor = reach.anchor;
  std::vector<Neighbour> found;
  constexpr std::size_t usually_enough = 32;
  found.reserve(usually_enough);
  if (anchor != nullptr) found.push_back({anchor->rating, anchor->entry, anchor->size, 0, anchor});
  for (const auto& [size, lane] : regions_.at(region)) {
    // More than a match holds, since some will avoid each other.
    constexpr int spare = 4;
    const auto wanted =
        std::max(limits::fully_searched_entries,
                 static_cast<std::size_t>(queue.teams * queue.team_size / size + spare));
    const std::size_t enough = found.size() + wanted;
    std::size_t looks = spare * wanted + (anchor != nullptr ? anchor->company.avoided() : 0);
    for_each_nearest(lane, reach.rating, [&](const Neighbour& next) {
      if (std::abs(next.rating - reach.rating) > reach.allowance.rating_gap) return false;
      if (next.ping <= reach.allowance.ping && next.contender != anchor &&
          (anchor == nullptr || !anchor->company.shuns(next.contender->company)))
        found.push_back(next);
      return found.size() < enough && --looks > 0;
    });
  }
  std::ranges::sort(found, std::less{});
  return found;
}

std::vector<EntryId> Pool::roused_by(const Contender& newcomer, const QueueRules& queue,
                                     Time now) const {
  const Allowance most = widest(queue, now);
  std::vector<EntryId> roused;
  for (const auto& [ping, region] : newcomer.pings) {
    if (ping > most.ping) break;
    const std::vector<Neighbour> around = near({newcomer.rating, most}, region, queue);
    if (!has_open_matches() && players_among(around) < queue.teams * most.least_team) continue;
    for (const Neighbour& next : around) {
      const Allowance own = allowance_after(now - next.contender->queued_at, queue);
      const auto [low, high] = std::minmax(next.rating, newcomer.rating);
      if (std::max(ping, next.ping) > own.ping) continue;
      // An open match may allow a wider gap.
      if (has_open_matches() ||
          (high - low <= own.rating_gap &&
           any_window(around, low, high, own.rating_gap, queue.teams * own.least_team,
                      [](auto /*window*/) { return true; })))
        roused.push_back(next.entry);
    }
  }
  return roused;
}

std::vector<EntryId> Pool::roused_by(const OpenMatch& match, const QueueRules& queue,
                                     Time now) const {
  std::vector<EntryId> roused;
  if (entries_.empty()) return roused;
  const Seating& seating = match.seating;
  Reach reach{std::midpoint(seating.lowest, seating.highest), widest(queue, now)};
  reach.allowance.rating_gap =
      std::max(reach.allowance.rating_gap, seating.highest - seating.lowest);
  for (const auto& region : regions_) {
    if (queue.max_ping && !match.region.empty() && region.first != match.region) continue;
    std::ranges::transform(near(reach, region.first, queue), std::back_inserter(roused),
                           &Neighbour::entry);
  }
  return roused;
}

Lineup Pool::lineup_for(const Contender& anchor, const Seating& taken, std::string_view region,
                        const QueueRules& queue, Time now) const {
  const Allowance allowance = allowance_after(now - anchor.queued_at, queue);
  Reach reach{anchor.rating, allowance, &anchor};
  reach.allowance.rating_gap = std::max(allowance.rating_gap, taken.highest - taken.lowest);
  Lineup best;
  for (const Ping& ping : anchor.pings) {
    if (ping.milliseconds > allowance.ping || (!region.empty() && ping.region != region)) continue;
    Lineup found =
        find_lineup(anchor, near(reach, ping.region, queue), taken, terms_of(allowance, queue));
    if (found.is_better_than(best)) best = std::move(found);
  }
  return best;
}

std::optional<Pool::Offer> Pool::match_for(const Contender& anchor, const QueueRules& queue,
                                           Time now) const {
  if (players_ < queue.teams * queue.min_team_size.value_or(queue.team_size)) return std::nullopt;
  const Seating taken = no_seats(queue);
  Lineup lineup = lineup_for(anchor, taken, {}, queue, now);
  if (lineup.places.empty()) return std::nullopt;
  const double even_enough = allowance_after(now - anchor.queued_at, queue).rating_gap / 10;
  const bool is_uneven = balance(lineup, taken) > even_enough;
  return Offer{command_for(std::move(lineup), taken), is_uneven && is_busy(now)};
}

std::optional<Match> Pool::backfill_for(const Contender& anchor, const QueueRules& queue,
                                        Time now) const {
  constexpr int most_tried = 64;
  int tried = 0;
  std::optional<Match> match;
  for_each_nearest(open_, anchor.rating, [&](const OpenPlace& place) {
    const OpenMatch& open = *place.match;
    const auto has_room = [&](const TeamLoad& team) {
      return team.players + anchor.size <= queue.team_size;
    };
    Lineup lineup;
    if (std::ranges::any_of(open.seating.teams, has_room))
      lineup = lineup_for(anchor, open.seating, queue.max_ping ? open.region : std::string_view{},
                          queue, now);
    if (lineup.places.empty()) return ++tried < most_tried;
    balance(lineup, open.seating);
    match = command_for(std::move(lineup), open.seating);
    match->match = open.id;
    return false;
  });
  return match;
}

EntryWaited Pool::obstacle_for(const Contender& anchor, const QueueRules& queue, Time now,
                               int players) const {
  const Allowance allowance = allowance_after(now - anchor.queued_at, queue);
  const int needed = queue.teams * allowance.least_team;
  if (players < needed) return {.cause = Obstacle::players, .found = players, .allowed = needed};
  if (players_ < needed)
    return {.cause = Obstacle::attributes, .found = players_, .allowed = needed};

  // It lifts the limit on ratings, and sees how far the search gets in each region.
  Reach reach{anchor.rating, allowance};
  reach.allowance.rating_gap = std::numeric_limits<double>::infinity();
  LineupTerms terms = terms_of(reach.allowance, queue);
  terms.heeds_teams = false;
  const Seating taken = no_seats(queue);
  EntryWaited furthest{.cause = Obstacle::ping, .allowed = rounded_up(allowance.ping)};
  for (const auto& [ping, region] : anchor.pings) {
    if (ping > allowance.ping) break;
    std::vector<Neighbour> around = near(reach, region, queue);
    // Among many of one rating, it need not be one of the first.
    const Neighbour own{anchor.rating, anchor.entry, anchor.size, ping, &anchor};
    if (const auto place = std::ranges::lower_bound(around, own, std::less{});
        place == around.end() || own < *place)
      around.insert(place, own);
    const auto search = [&](bool heeds_avoiding) {
      terms.heeds_avoiding = heeds_avoiding;
      return find_lineup(anchor, around, taken, terms);
    };
    EntryWaited found = furthest;
    if (players_among(around) < needed && queue.max_ping) {
      if (found.cause == Obstacle::ping) found.found = std::max(found.found, players_among(around));
    } else if (const Lineup closest = search(true); !closest.places.empty()) {
      found = {.cause = Obstacle::rating,
               .found = rounded_up(closest.gap),
               .allowed = rounded_up(allowance.rating_gap)};
    } else {
      found = {.cause = search(false).places.empty() ? Obstacle::party_sizes : Obstacle::avoided};
    }
    found.avoided = static_cast<int>(std::ranges::count_if(around, [&](const Neighbour& next) {
      return next.contender != &anchor && anchor.company.shuns(next.contender->company);
    }));
    const auto progress = [](const EntryWaited& wait) {
      return std::pair{wait.cause, wait.cause == Obstacle::ping ? wait.found : -wait.found};
    };
    if (progress(found) > progress(furthest)) furthest = found;
  }
  return furthest;
}

}  // namespace partylog
