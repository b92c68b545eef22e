#include "replay/history/tracer.hpp"

#include <algorithm>
#include <map>

namespace partylog {

Tracer::Tracer(CommitCache& commits, Plan plan, Progress progress)
    : log_(commits.log()),
      plan_(std::move(plan)),
      progress_(std::move(progress)),
      log_end_(progress_ ? extent_of(log_).last : Position{}),
      states_(commits) {}

const State& Tracer::begin() {
  const Position start = plan_.since > Time::min() ? position_at(log_, *plan_.since - Duration{1})
                                                   : states_.commits().base();
  // Only the first commit gives a state its rules, and it names no player.
  const State& state = state_after(std::max(start, Position{1}));
  passed_ = state.position;
  sample(state, {});
  return state;
}

void Tracer::follow(Position last, const std::function<void(const Commit&)>& visit) {
  last = std::min(last, end());
  while (const auto commit =
             states_.commits().first_with(watched_, {passed_, last}, Commits::with_events)) {
    if (commit->at > plan_.until.value_or(commit->at)) return;
    passed_ = commit->position;
    if (progress_) progress_(passed_, std::max(passed_, log_end_));
    sample(state_after(passed_), commit->at);
    if (visit) visit(*commit);
  }
}

Position Tracer::end() {
  if (end_) return *end_;
  try {
    return end_.emplace(plan_.until ? position_at(log_, *plan_.until) : Position{INT64_MAX});
  } catch (const DamageError& damage) {
    return end_.emplace(damage.position());
  }
}

const State& Tracer::state_after(Position position) {
  Subjects subjects{.players = plan_.players};
  if (plan_.party_of) subjects.players.push_back(*plan_.party_of);
  if (plan_.party) subjects.parties = {*plan_.party};
  state_ = states_.after(position, subjects);
  return *state_;
}

void Tracer::sample(const State& state, std::optional<Time> at) {
  std::vector<PlayerId> followed = plan_.players;
  std::set<Mention> watched;
  const Party* whole = plan_.party_of ? state.player(*plan_.party_of).party : nullptr;
  if (plan_.party) {
    whole = state.parties.find(*plan_.party);
    watched.emplace(*plan_.party);
  }
  if (whole != nullptr)
    std::ranges::transform(whole->members, std::back_inserter(followed), &Member::id);

  std::set<Holding> holding;
  for (const PlayerId& id : followed) {
    const Player& player = state.player(id);
    watched.emplace(id);
    // A restart leaves alone those of whom the state knows nothing.
    if (!player.id.empty()) watched.emplace(HostChange{});
    if (const Party* party = player.party) {
      watched.emplace(party->id);
      holding.emplace(id, Condition::member, party->id);
      if (party->leader == id) holding.emplace(id, Condition::leader, party->id);
    }
    if (player.absence || (state.rules.require_connection && player.sessions.empty()))
      holding.emplace(id, Condition::offline, std::nullopt);
    if (player.is_queued()) holding.emplace(id, Condition::queued, std::nullopt);
  }

  watched_.assign(watched.begin(), watched.end());

  std::erase_if(open_, [&](const auto& open) {
    const bool has_ended = !holding.contains(open.first);
    if (has_ended) found_[open.second].span.to = at;
    return has_ended;
  });
  for (const Holding& held : holding) {
    const auto& [player, condition, party] = held;
    if (open_.try_emplace(held, found_.size()).second)
      found_.push_back({player, {condition, party, at}, state.position});
  }
}

bool Tracer::is_engaged() const {
  return std::ranges::any_of(open_, [](const auto& open) {
    return std::get<Condition>(open.first) != Condition::offline;
  });
}

std::vector<Lane> Tracer::lanes() const {
  std::vector<Lane> lanes;
  std::map<PlayerId, std::size_t> places;
  const auto lane_of = [&](const PlayerId& player) -> Lane& {
    const auto [place, is_new] = places.try_emplace(player, lanes.size());
    return is_new ? lanes.emplace_back(Lane{player}) : lanes[place->second];
  };
  for (const PlayerId& player : plan_.players) lane_of(player);
  for (const auto& [player, span, position] : found_) {
    const bool is_instant = span.from && span.from == span.to;
    if (!is_instant || span.condition == Condition::member) lane_of(player).spans.push_back(span);
  }
  for (Lane& lane : lanes) {
    std::ranges::sort(lane.spans, {}, [](const Span& span) {
      return std::tuple{span.condition, span.from, span.to.value_or(Time::max())};
    });
  }
  return lanes;
}

std::vector<Teammate> teammates(CommitCache& commits, const PlayerId& player,
                                std::optional<Time> since, std::optional<Time> until) {
  if (until && *until < extent_of(commits.log()).first_at) return {};
  Tracer tracer{commits, {.players = {player}, .party_of = player, .since = since, .until = until}};
  std::map<PlayerId, Time> joined;
  if (const Party* party = tracer.begin().player(player).party) {
    for (const Member& member : party->members) joined[member.id] = member.joined_at;
  }
  tracer.follow();

  std::vector<Teammate> mates;
  for (const auto& [other, span, position] : tracer.found()) {
    if (span.condition != Condition::member || other == player) continue;
    const Time from = span.from ? *span.from : std::max(joined[player], joined[other]);
    mates.push_back({other, *span.party, from, span.to, position});
  }
  return mates;
}

}  // namespace partylog
