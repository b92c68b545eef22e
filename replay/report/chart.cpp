#include "replay/report/chart.hpp"

#include <map>

#include <partylog/log/limits.hpp>

#include "replay/history/conditions.hpp"
#include "replay/history/highlight.hpp"
#include "replay/history/names.hpp"
#include "replay/history/search.hpp"
#include "replay/history/tracer.hpp"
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

void keep_commits(Chart& chart, Log& log, Filter filter) {
  const auto worth = [&](const Commit& commit) {
    const Duration distance =
        filter.since && filter.until
            ? std::chrono::abs((commit.at - *filter.since) - (*filter.until - commit.at))
            : Duration{};
    return std::tuple{gravity_of(commit), -distance, commit.position};
  };
  std::map<decltype(worth(Commit{})), Row> kept;
  try {
    filter.counted = true;
    for (Search search{log, filter}; const Commit* commit = search.next();) {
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
/// it.
void add_successors(Chart& chart, Log& log, Index& index, const PlayerId& player) {
  const Position end = chart.rows.back().commit.position;
  std::map<Position, Commit> found;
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
    for_each_with(log, index, party, {commit.position, end}, [&](const Commit& later) {
      if (happens(later, is_any<Joined>)) found[later.position] = later;
      return !happens(later, is_any<Joined, Disbanded>);
    });
  }
  for (const Row& row : chart.rows) found.erase(row.commit.position);
  for (auto& successor : found) {
    if (chart.rows.size() < limits::report_commits)
      chart.rows.push_back({std::move(successor.second)});
  }
  std::ranges::sort(chart.rows, {}, [](const Row& row) { return row.commit.position; });
}

/// Those who shared the filter's party, or a party with its player, whether or not they did
/// anything.
std::map<PlayerId, PartyId> company_of(const Chart& chart, Log& log, Index& index,
                                       const Filter& filter) {
  Tracer tracer{log,
                index,
                {filter.player ? std::vector{*filter.player} : std::vector<PlayerId>{},
                 filter.player ? std::nullopt : filter.party, filter.player,
                 chart.rows.front().commit.at, chart.rows.back().commit.at}};
  tracer.begin();
  tracer.follow();
  std::map<PlayerId, PartyId> company;
  for (const auto& [player, span, position] : tracer.found()) {
    if (span.party) company.emplace(player, *span.party);
  }
  return company;
}

/// Chooses the players to show. If not all fit, it keeps those with the most trouble. Players of
/// one party get adjacent lanes.
std::vector<PlayerId> choose_players(Chart& chart, const Filter& filter,
                                     const std::map<PlayerId, PartyId>& company) {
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
  for (const auto& [player, party] : company) {
    Candidate& candidate = candidates[player];
    candidate.party = candidate.party.value_or(party);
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

Chart chart_of(Log& log, const Filter& filter, const TimeZone& zone, const Progress& progress) {
  Chart chart;
  keep_commits(chart, log, filter);
  if (chart.rows.empty()) return chart;

  // A margin, so that the first and last moments do not sit on the edges.
  Time first = chart.rows.front().commit.at;
  for (const Row& row : chart.rows) first = std::min(first, time_of(row.commit));
  const Time last = chart.rows.back().commit.at;
  const Duration margin = std::max<Duration>((last - first) / 25, std::chrono::seconds{1});
  chart.from = first - margin;
  chart.to = last + margin;

  const auto index = std::make_shared<Index>(log);
  Names names{log, index};
  const bool is_whole_history = filter.player && !filter.refused && !asks_for_content(filter);
  std::map<PlayerId, PartyId> company;
  try {
    if (is_whole_history) add_successors(chart, log, *index, *filter.player);
    if (filter.player || filter.party) company = company_of(chart, log, *index, filter);
  } catch (const DamageError& damage) {
    chart.damage = damage;
  }
  const std::vector<PlayerId> players = choose_players(chart, filter, company);
  for (Row& row : chart.rows) row.sentence = names.sentence(row.commit, zone);

  Tracer tracer{
      log, *index, {.players = players, .since = chart.from, .until = chart.to}, progress};
  try {
    tracer.begin();
    tracer.follow();
  } catch (const DamageError& damage) {
    chart.damage = damage;
  }
  chart.lanes = tracer.lanes();
  for (Lane& lane : chart.lanes)
    lane.name = names.of(lane.player, chart.rows.back().commit.position);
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
