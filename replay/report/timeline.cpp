#include "replay/report/timeline.hpp"

#include <array>
#include <map>

#include <partylog/log/limits.hpp>

#include "projections/snapshot/rebuild.hpp"
#include "replay/past/progress_reporter.hpp"
#include "replay/why/context.hpp"

namespace partylog {
namespace {

void keep_commits(Timeline& timeline, Log& log, const Filter& filter) {
  const auto is_nearer = [&](Time later, Time earlier) {
    return !filter.since || !filter.until || *filter.until - later > earlier - *filter.since;
  };
  try {
    History history{log, filter};
    while (const Commit* commit = history.next()) {
      timeline.commits.push_back(*commit);
      if (timeline.commits.size() <= limits::report_commits) continue;
      is_nearer(commit->at, timeline.commits.front().at) ? timeline.commits.pop_front()
                                                         : timeline.commits.pop_back();
      ++timeline.commits_left_out;
    }
  } catch (const DamageError& damage) {
    timeline.damage = damage;
  }
}

/// Chooses the players to show. If not all fit, it keeps those with the most trouble. Players of
/// one party get adjacent lanes.
void choose_lanes(Timeline& timeline, const Filter& filter) {
  struct Candidate {
    std::int64_t trouble = 0;
    std::optional<PartyId> party;
    Position first{};
  };
  std::map<PlayerId, Candidate> candidates;
  for (const Commit& commit : timeline.commits) {
    for_each_of<PlayerId>(commit, [&](const PlayerId& player) {
      if (player.empty()) return;
      Candidate& candidate =
          candidates.try_emplace(player, Candidate{.party = {}, .first = commit.position})
              .first->second;
      candidate.trouble += is_refusal_of(commit, player) || is_eviction_of(commit, player) ? 1 : 0;
      for (const Event& event : commit.events) {
        if (!candidate.party && names(event, player)) candidate.party = event.party;
      }
    });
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
    follow(Condition::member, party_, at);
    follow(Condition::leader, seated && player.party->leader == player.id ? party_ : std::nullopt,
           at);
    follow(Condition::offline, when(state.rules.require_connection && player.sessions.empty()), at);
    follow(Condition::queued, when(player.is_queued()), at);
  }

  void finish(Time at) {
    for (const Condition condition :
         {Condition::member, Condition::leader, Condition::offline, Condition::queued})
      follow(condition, {}, at);
    std::ranges::sort(lane_->spans, {},
                      [](const Span& span) { return std::tie(span.condition, span.from); });
  }

 private:
  static std::optional<PartyId> when(bool holds) {
    return holds ? std::optional{PartyId{}} : std::nullopt;
  }

  void follow(Condition condition, std::optional<PartyId> holds_in, Time at) {
    std::optional<Span>& open = open_.at(static_cast<std::size_t>(condition));
    if (open && open->party != holds_in) {
      open->to = at;
      if (open->from < at || condition == Condition::member) lane_->spans.push_back(*open);
      open.reset();
    }
    if (!open && holds_in) open = Span{condition, *holds_in, at};
  }

  Lane* lane_;
  std::optional<PartyId> party_;
  std::array<std::optional<Span>, 4> open_;
};

/// Builds the spans from the state itself, so that a lane is right whatever the filter hides.
void trace_lanes(Timeline& timeline, Log& log, const Progress& progress) {
  std::vector<Tracker> trackers{timeline.lanes.begin(), timeline.lanes.end()};
  std::vector<Tracker*> moved;
  const Bound before{timeline.commits.front().position - 1, timeline.from};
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

Timeline timeline_of(Log& log, const Filter& filter, const Progress& progress) {
  Timeline timeline;
  keep_commits(timeline, log, filter);
  if (timeline.commits.empty()) return timeline;

  // A margin, so that the first and last moments do not sit on the edges.
  const Time first = timeline.commits.front().at;
  const Time last = timeline.commits.back().at;
  const Duration margin = std::max<Duration>((last - first) / 25, std::chrono::seconds{1});
  timeline.from = first - margin;
  timeline.to = last + margin;
  choose_lanes(timeline, filter);
  trace_lanes(timeline, log, progress);
  return timeline;
}

bool is_refusal_of(const Commit& commit, const PlayerId& player) {
  return commit.refusal && commit.request.actor == player;
}

bool is_eviction_of(const Commit& commit, const PlayerId& player) {
  return std::ranges::any_of(commit.events, [&](const Event& event) {
    return removes(event, player) && !removal_by(event)->is_voluntary;
  });
}

}  // namespace partylog
