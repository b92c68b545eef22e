#include "replay/report/chart.hpp"

#include <map>

#include <partylog/log/limits.hpp>

#include "replay/history/conditions.hpp"
#include "replay/history/highlight.hpp"
#include "replay/history/names.hpp"
#include "replay/history/search.hpp"
#include "replay/history/tracer.hpp"
#include "replay/past/cut_short.hpp"
#include "replay/report/timeline.hpp"

namespace partylog {
namespace {

/// How much a commit deserves its place in a report that cannot have them all.
int gravity_of(const Commit& commit) {
  const std::optional<Highlight> highlight = highlight_of(commit);
  if (highlight == Highlight::host) return 3;
  if (highlight == Highlight::removal) return 2;
  return highlight || has_event<is_any<QueueEnded>>(commit) ? 1 : 0;
}

void keep_commits(Chart& chart, CommitCache& commits, Filter filter) {
  const auto worth = [&](const Commit& commit) {
    return std::tuple{gravity_of(commit), -distance_from_middle(commit.at, filter),
                      commit.position};
  };
  std::map<decltype(worth(Commit{})), Row> kept;
  try {
    filter.counted = true;
    for (Search search{commits, filter}; const Commit* commit = search.next();) {
      if (kept.size() == limits::report_commits) {
        ++chart.commits_left_out;
        if (worth(*commit) < kept.begin()->first) continue;
        kept.erase(kept.begin());
      }
      kept[worth(*commit)] = {*commit};
    }
  } catch (const DamageError& damage) {
    chart.damage = damage;
  }
  for (auto& row : kept) chart.rows.push_back(std::move(row.second));
  std::ranges::sort(chart.rows, {}, [](const Row& row) { return row.commit.position; });
}

/// Adds, for each party that `player` was taken out of, the next commit in which somebody joined
/// it. Returns those who joined.
std::set<PlayerId> add_successors(Chart& chart, CommitCache& commits, const PlayerId& player) {
  const Position end = chart.rows.back().commit.position;
  std::map<Position, Commit> found;
  std::set<PlayerId> successors;
  for (const auto& [commit, sentence] : chart.rows) {
    if (!is_eviction_of(commit, player)) continue;
    const auto removal = std::ranges::find_if(
        commit.events, [&](const Event& event) { return removes(event, player); });
    const PartyId party = removal->party.value_or(PartyId{});
    const auto happens = [&](const Commit& in, bool (*kind)(const Event&)) {
      return std::ranges::any_of(
          in.events, [&](const Event& event) { return event.party == party && kind(event); });
    };
    if (happens(commit, is_any<Disbanded>)) continue;
    const auto look_at = [&](const std::shared_ptr<const Commit>& next) {
      const Commit& later = *next;
      if (!happens(later, is_any<Joined>)) return !happens(later, is_any<Disbanded>);
      found[later.position] = later;
      for_each_of<Joined>(later, [&](const Joined& joined) { successors.insert(joined.player); });
      return false;
    };
    commits.for_each_with(party, {commit.position, end}, Commits::with_events, look_at);
  }
  for (const Row& row : chart.rows) found.erase(row.commit.position);
  for (auto& successor : found) {
    if (chart.rows.size() < limits::report_commits)
      chart.rows.push_back({std::move(successor.second)});
  }
  std::ranges::sort(chart.rows, {}, [](const Row& row) { return row.commit.position; });
  return successors;
}

/// Chooses the players to show. If not all fit, it keeps those with the most trouble. Players of
/// one party get adjacent lanes.
std::vector<PlayerId> choose_players(Chart& chart, const Filter& filter,
                                     const std::vector<Tracer::Found>& company) {
  struct Candidate {
    std::int64_t trouble = 0;
    std::optional<PartyId> party;
    Position first{};
  };
  std::map<PlayerId, Candidate> candidates;
  for (const Row& row : chart.rows) {
    const Commit& commit = row.commit;
    for_each_of<PlayerId>(commit, [&](const PlayerId& player) {
      if (player.empty()) return;
      Candidate& candidate =
          candidates.try_emplace(player, Candidate{.party = {}, .first = commit.position})
              .first->second;
      if (is_refusal_of(commit, player) || is_eviction_of(commit, player)) ++candidate.trouble;
      for (const Event& event : commit.events) {
        if (!candidate.party && names(event, player)) candidate.party = event.party;
      }
    });
  }
  for (std::set<PlayerId> seen; const auto& [player, span, position] : company) {
    if (!span.party || !seen.insert(player).second) continue;
    Candidate& candidate = candidates[player];
    candidate.party = candidate.party.value_or(*span.party);
    ++candidate.trouble;
  }
  if (filter.player) candidates[*filter.player] = {INT64_MAX, PartyId{}};

  std::vector<PlayerId> chosen;
  chosen.reserve(candidates.size());
  for (const auto& candidate : candidates) chosen.push_back(candidate.first);
  std::ranges::sort(chosen, std::greater{}, [&](const PlayerId& player) {
    return std::tie(candidates[player].trouble, player);
  });
  chosen.resize(std::min(chosen.size(), limits::report_lanes));
  chart.players_left_out = std::ssize(candidates) - std::ssize(chosen);
  std::ranges::sort(chosen, {}, [&](const PlayerId& player) {
    const Candidate& candidate = candidates[player];
    return std::tuple{candidate.party.value_or(PartyId{INT64_MAX}), candidate.first, player};
  });
  return chosen;
}

}  // namespace

Chart chart_of(CommitCache& commits, const Filter& filter, const TimeZone& zone,
               const Progress& progress) {
  Chart chart;
  keep_commits(chart, commits, filter);
  if (chart.rows.empty()) return chart;

  // A margin, so that the first and last moments do not sit on the edges.
  Time first = chart.rows.front().commit.at;
  for (const Row& row : chart.rows) first = std::min(first, time_of(row.commit));
  const Time last = chart.rows.back().commit.at;
  const Duration margin = std::max<Duration>((last - first) / 25, std::chrono::seconds{1});
  chart.from = first - margin;
  chart.to = last + margin;

  Names names{commits};
  Tracer::Plan plan{.party = filter.player ? std::nullopt : filter.party,
                    .party_of = filter.player,
                    .since = chart.from,
                    .until = chart.to};
  const auto note_damage = [&](const auto& read) {
    if (const auto damage = damage_in(read)) chart.damage = damage;
  };
  if (filter.player) plan.players = {*filter.player};
  if (filter.player && !filter.refused && !asks_for_content(filter)) {
    note_damage([&] {
      std::ranges::copy(add_successors(chart, commits, *filter.player),
                        std::back_inserter(plan.players));
    });
    plan.players.resize(std::min(plan.players.size(), limits::report_lanes));
  }
  chart.has_subject = filter.player || filter.party;
  if (!chart.has_subject) plan.players = choose_players(chart, filter, {});
  Tracer tracer{commits, plan, progress};
  note_damage([&] {
    tracer.begin();
    tracer.follow();
  });

  for (Row& row : chart.rows) row.sentence = names.sentence(row.commit, zone);
  const std::vector<Lane> traced = tracer.lanes();
  for (const PlayerId& player :
       chart.has_subject ? choose_players(chart, filter, tracer.found()) : plan.players) {
    const auto lane = std::ranges::find(traced, player, &Lane::player);
    chart.lanes.push_back(lane != traced.end() ? *lane : Lane{player});
    chart.lanes.back().name = names.of(player, chart.rows.back().commit.position);
  }
  return chart;
}

bool is_refusal_of(const Commit& commit, const PlayerId& player) {
  const RefusalsCounted* counted = counts_in(commit);
  return counted != nullptr ? counted->player == player
                            : commit.refusal && commit.request.actor == player;
}

bool is_eviction_of(const Commit& commit, const PlayerId& player) {
  return std::ranges::any_of(commit.events, [&](const Event& event) {
    return removes(event, player) && eviction_by(event) != nullptr;
  });
}

}  // namespace partylog
