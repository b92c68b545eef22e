#include "replay/report/timeline.hpp"

#include <map>

#include <partylog/log/limits.hpp>

#include "replay/history/conditions.hpp"
#include "replay/history/highlight.hpp"
#include "replay/history/names.hpp"
#include "replay/history/roster.hpp"
#include "replay/history/search.hpp"
#include "replay/history/shown.hpp"
#include "replay/history/teammates.hpp"
#include "replay/past/progress_reporter.hpp"

namespace partylog {
namespace {

/// How much a commit deserves its place in a report that cannot have them all.
int gravity_of(const Commit& commit) {
  const std::optional<Highlight> highlight = highlight_of(commit);
  if (highlight == Highlight::host) return 3;
  if (highlight == Highlight::removal) return 2;
  return highlight || has_event<is_any<QueueEnded>>(commit) ? 1 : 0;
}

void keep_commits(Timeline& timeline, Log& log, Filter filter, const TimeZone& zone,
                  Recipient recipient) {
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
    const PlayerId viewer = filter.player.value_or(PlayerId{});
    Names names{log};
    for (Search search{log, filter}; const Commit* commit = search.next();) {
      std::string sentence;
      if (recipient == Recipient::player) {
        const auto shown = shown_to(viewer, search.party_before(), *commit);
        if (!shown) continue;
        sentence =
            to_sentence(*shown, names.narrator_for(viewer, zone, commit->at, commit->position));
      }
      if (kept.size() == limits::report_commits) {
        ++timeline.commits_left_out;
        if (worth(*commit) < kept.begin()->first) continue;
        kept.erase(kept.begin());
      }
      kept[worth(*commit)] = {*commit, std::move(sentence)};
    }
  } catch (const DamageError& damage) {
    timeline.damage = damage;
  }
  for (auto& row : kept) timeline.rows.push_back(std::move(row.second));
  std::ranges::sort(timeline.rows, {}, [](const Row& row) { return row.commit.position; });
}

/// Adds, for each party that `player` was taken out of, the next commit in which somebody joined
/// it.
void add_successors(Timeline& timeline, Log& log, Index& index, const PlayerId& player) {
  const Position end = timeline.rows.back().commit.position;
  std::map<Position, Commit> found;
  for (const auto& [commit, sentence] : timeline.rows) {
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
  for (const Row& row : timeline.rows) found.erase(row.commit.position);
  for (auto& successor : found) {
    if (timeline.rows.size() < limits::report_commits)
      timeline.rows.push_back({std::move(successor.second)});
  }
  std::ranges::sort(timeline.rows, {}, [](const Row& row) { return row.commit.position; });
}

/// Those who shared the filter's party, or a party with its player, whether or not they did
/// anything.
std::map<PlayerId, PartyId> company_of(const Timeline& timeline, Log& log, Index& index,
                                       const Filter& filter) {
  std::map<PlayerId, PartyId> company;
  const Commit& first = timeline.rows.front().commit;
  if (filter.player) {
    for (const Teammate& mate :
         teammates(log, *filter.player, first.at, timeline.rows.back().commit.at))
      company.emplace(mate.player, mate.party);
  } else if (filter.party) {
    const Roster roster{log, index, *filter.party, first.position};
    for (const auto& member : roster.seats()) company.emplace(member.first, *filter.party);
  }
  return company;
}

/// Chooses the players to show. If not all fit, it keeps those with the most trouble. Players of
/// one party get adjacent lanes.
void choose_lanes(Timeline& timeline, const Filter& filter,
                  const std::map<PlayerId, PartyId>& company) {
  struct Candidate {
    std::int64_t trouble = 0;
    std::optional<PartyId> party;
    Position first{};
  };
  std::map<PlayerId, Candidate> candidates;
  for (const Row& row : timeline.rows) {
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

  for (const auto& candidate : candidates) timeline.lanes.push_back({candidate.first});
  std::ranges::sort(timeline.lanes, std::greater{}, [&](const Lane& lane) {
    return std::tie(candidates[lane.player].trouble, lane.player);
  });
  timeline.lanes.resize(std::min(timeline.lanes.size(), limits::report_lanes));
  timeline.players_left_out = std::ssize(candidates) - std::ssize(timeline.lanes);
  std::ranges::sort(timeline.lanes, {}, [&](const Lane& lane) {
    const Candidate& candidate = candidates[lane.player];
    return std::tuple{candidate.party.value_or(PartyId{INT64_MAX}), candidate.first, lane.player};
  });
}

/// Turns samples of the state into one lane's spans.
class Tracker {
 public:
  explicit Tracker(Lane& lane) : lane_(&lane) {}

  bool is_moved_by(const Commit& commit) const {
    return std::ranges::any_of(commit.events, [&](const Event& event) {
      return is_any<Resumed>(event) || (event.party && event.party == party_) ||
             names(event, lane_->player);
    });
  }

  void sample(const State& state, Time at) {
    const Player& player = state.player(lane_->player);
    const bool seated = player.party != nullptr;
    party_ = seated ? std::optional{player.party->id} : std::nullopt;
    spans_.sample({party_, seated && player.party->leader == player.id,
                   state.rules.require_connection && player.sessions.empty(), player.is_queued()},
                  at);
  }

  void finish(Time at) { lane_->spans = spans_.finish(at); }

 private:
  Lane* lane_;
  std::optional<PartyId> party_;
  SpanBuilder spans_;
};

/// Builds the spans from the state itself, so that a lane is right whatever the filter hides.
void trace_lanes(Timeline& timeline, Log& log, const Progress& progress) {
  std::vector<Tracker> trackers{timeline.lanes.begin(), timeline.lanes.end()};
  std::vector<Tracker*> moved;
  const Bound before{timeline.rows.front().commit.position - 1, timeline.from};
  Projection projection = nearest_to(log, before);
  const auto sample_moved = [&] {
    for (Tracker* tracker : moved)
      tracker->sample(*projection.state, std::max(projection.state->time, timeline.from));
    moved.clear();
  };
  try {
    const ProgressReporter reporter{log, progress};
    fold(projection, log, before);
    for (Tracker& tracker : trackers) moved.push_back(&tracker);
    fold(projection, log, {.time = timeline.to}, [&](const Commit& commit) {
      reporter.reached(commit.position);
      sample_moved();
      for (Tracker& tracker : trackers) {
        if (tracker.is_moved_by(commit)) moved.push_back(&tracker);
      }
    });
  } catch (const DamageError& damage) {
    timeline.damage = damage;
  }
  sample_moved();
  for (Tracker& tracker : trackers) tracker.finish(timeline.to);
}

}  // namespace

Timeline timeline_of(Log& log, const Filter& filter, const TimeZone& zone, Recipient recipient,
                     const Progress& progress) {
  Timeline timeline;
  keep_commits(timeline, log, filter, zone, recipient);
  if (timeline.rows.empty()) return timeline;

  // A margin, so that the first and last moments do not sit on the edges.
  Time first = timeline.rows.front().commit.at;
  for (const Row& row : timeline.rows) first = std::min(first, time_of(row.commit));
  const Time last = timeline.rows.back().commit.at;
  const Duration margin = std::max<Duration>((last - first) / 25, std::chrono::seconds{1});
  timeline.from = first - margin;
  timeline.to = last + margin;

  if (recipient == Recipient::player) {
    const PlayerId player = filter.player.value_or(PlayerId{});
    Names names{log};
    const Narrator say =
        names.narrator_for(player, zone, last, timeline.rows.back().commit.position);
    timeline.lanes = {{player, say.named(player).str()}};
  } else {
    const auto index = std::make_shared<Index>(log);
    const bool is_whole_history = filter.player && !filter.refused && !asks_for_content(filter);
    std::map<PlayerId, PartyId> company;
    try {
      if (is_whole_history) add_successors(timeline, log, *index, *filter.player);
      company = company_of(timeline, log, *index, filter);
    } catch (const DamageError& damage) {
      timeline.damage = damage;
    }
    choose_lanes(timeline, filter, company);
    Names names{log, index};
    for (Row& row : timeline.rows) row.sentence = names.sentence(row.commit, zone);
    const Narrator say = names.narrator(zone, last, timeline.rows.back().commit.position);
    for (Lane& lane : timeline.lanes) lane.label = say.named(lane.player).str();
  }
  trace_lanes(timeline, log, progress);
  return timeline;
}

Time time_of(const Commit& commit) {
  const RefusalsCounted* counted = counts_in(commit);
  return counted != nullptr ? std::min(times_of(*counted).first, commit.at) : commit.at;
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
