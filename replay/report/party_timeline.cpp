#include "replay/report/party_timeline.hpp"

#include <map>

#include <partylog/log/limits.hpp>
#include <partylog/replay/past.hpp>

#include "replay/history/conditions.hpp"
#include "replay/history/names.hpp"
#include "replay/history/roster.hpp"
#include "replay/history/search.hpp"
#include "replay/report/timeline.hpp"

namespace partylog {
namespace {

/// Builds the lanes from the subject's commits.
class LaneTracer {
 public:
  /// `subject` is empty for a party's timeline.
  LaneTracer(Log& log, Index& index, PlayerId subject)
      : log_(log), index_(index), subject_(std::move(subject)) {}

  /// `party` is the one that is followed just before `position`.
  void begin(std::optional<PartyId> party, Position position) {
    if (!subject_.empty()) own_ = status_before(log_, index_, subject_, position);
    if (party) roster_.emplace(log_, index_, *party, position);
    sample(Time::min());
  }

  /// `party` is the one that is followed after `commit`.
  void follow(const Commit& commit, std::optional<PartyId> party) {
    for (const Event& event : commit.events) own_.follow(event, subject_);
    if (roster_ && roster_->party() == party) {
      roster_->follow(commit);
    } else if (party) {
      roster_.emplace(log_, index_, *party, commit.position + 1);
    } else {
      roster_.reset();
    }
    sample(commit.at);
  }

  /// Whether the subject is an open party, or a player in a party or in the queue.
  bool is_engaged() const { return own_.is_queued || (roster_ && !roster_->seats().empty()); }

  std::vector<PartyTimeline::Lane> finish() {
    std::vector<PartyTimeline::Lane> lanes;
    lanes.reserve(order_.size());
    for (const PlayerId& player : order_)
      lanes.push_back({player, {}, spans_[player].finish(Time::max())});
    return lanes;
  }

 private:
  void sample(Time at) {
    std::map<PlayerId, Standing> standings;
    if (roster_) {
      for (const auto& [player, seat] : roster_->seats())
        standings[player] = {roster_->party(), roster_->leader() == player, seat.status.is_offline,
                             seat.status.is_queued};
    }
    if (!subject_.empty()) {
      standings[subject_].is_offline = own_.is_offline;
      standings[subject_].is_queued = own_.is_queued;
      builder_of(subject_);
    }
    for (const auto& [player, standing] : sampled_) {
      if (!standings.contains(player)) builder_of(player).sample({}, at);
    }
    for (const auto& [player, standing] : standings) builder_of(player).sample(standing, at);
    sampled_ = std::move(standings);
  }

  SpanBuilder& builder_of(const PlayerId& player) {
    const auto [found, is_new] = spans_.try_emplace(player);
    if (is_new) order_.push_back(player);
    return found->second;
  }

  Log& log_;
  Index& index_;
  PlayerId subject_;
  PlayerStatus own_;
  std::optional<Roster> roster_;
  std::map<PlayerId, Standing> sampled_;
  std::map<PlayerId, SpanBuilder> spans_;
  std::vector<PlayerId> order_;
};

/// Reads the subject's history once, for both the lanes and the marks.
class TimelineReader {
 public:
  TimelineReader(Log& log, const Filter& filter, const TimeZone& zone)
      : log_(log),
        filter_(filter),
        zone_(zone),
        index_(std::make_shared<Index>(log)),
        names_(log, index_),
        tracer_(log, *index_, filter.player.value_or(PlayerId{})) {}

  void read() {
    begin();
    Search search{log_, index_, filter_};
    while (const Commit* commit = search.next()) {
      add_host_changes_through(commit->position - 1);
      add(*commit, filter_.player ? search.party_after() : filter_.party);
    }
    const Extent extent = extent_of(log_);
    add_host_changes_through(extent.last);
    if (tracer_.is_engaged())
      reach(std::min(filter_.until.value_or(extent.last_at), extent.last_at));
  }

  /// It also works after damage has ended `read`.
  PartyTimeline finish() {
    if (timeline_.from > timeline_.to) return {};
    timeline_.lanes = tracer_.finish();
    keep_the_longest_stays();
    for (PartyTimeline::Lane& lane : timeline_.lanes) lane.name = names_.of(lane.player, passed_);
    return std::move(timeline_);
  }

 private:
  /// With the standings at the start of the window.
  void begin() {
    const Extent extent = extent_of(log_);
    const Time since = std::max(filter_.since.value_or(extent.first_at), extent.first_at);
    Search anyone{log_, index_, {.since = since}};
    const Commit* first = anyone.next();
    if (first == nullptr || since > filter_.until.value_or(since)) return;
    passed_ = first->position - 1;
    std::optional<PartyId> party = filter_.party;
    if (filter_.player)
      party = Search{log_, index_, {.player = filter_.player, .after = passed_}}.party_after();
    tracer_.begin(party, first->position);
    if (tracer_.is_engaged()) reach(since);
  }

  void reach(Time time) {
    timeline_.from = std::min(timeline_.from, time);
    timeline_.to = std::max(timeline_.to, time);
  }

  /// A player's history has them, but a party's does not.
  void add_host_changes_through(Position last) {
    if (filter_.player || !tracer_.is_engaged()) return;
    for_each_with(log_, *index_, HostChange{}, {passed_, last}, [&](const Commit& change) {
      const bool is_in_window = change.at <= filter_.until.value_or(change.at);
      if (is_in_window) add(change, filter_.party);
      return is_in_window;
    });
  }

  void add(const Commit& commit, std::optional<PartyId> party) {
    tracer_.follow(commit, party);
    passed_ = commit.position;
    reach(time_of(commit));
    reach(commit.at);
    const std::optional<Highlight> kind = highlight_of(commit);
    if (!kind) return;
    if (kind == Highlight::refusal && ++refusals_ > limits::report_commits) {
      ++timeline_.refusals_left_out;
      return;
    }
    const std::string sentence = names_.sentence(commit, zone_);
    const auto mark = [&](const PlayerId& player) {
      timeline_.marks.push_back({*kind, player, time_of(commit), commit.position, sentence});
    };
    if (kind == Highlight::host) mark({});
    const RefusalsCounted* counted = counts_in(commit);
    if (kind == Highlight::refusal)
      mark(counted != nullptr ? counted->player.value_or(PlayerId{}) : commit.request.actor);
    for (const Event& event : commit.events) {
      const PlayerId* evicted = eviction_by(event);
      if (kind == Highlight::removal && evicted != nullptr) mark(*evicted);
    }
  }

  void keep_the_longest_stays() {
    std::vector<PartyTimeline::Lane>& lanes = timeline_.lanes;
    if (lanes.size() <= limits::timeline_lanes) return;
    const auto rank = [&](const PartyTimeline::Lane& lane) {
      Duration stay{};
      for (const Span& span : lane.spans) {
        if (span.condition == Condition::member)
          stay += std::min(span.to, timeline_.to) - std::max(span.from, timeline_.from);
      }
      return std::tuple{lane.player == filter_.player, stay, lane.player};
    };
    std::vector<decltype(rank(lanes.front()))> ranks;
    std::ranges::transform(lanes, std::back_inserter(ranks), rank);
    std::ranges::sort(ranks, std::greater{});
    timeline_.players_left_out = static_cast<std::int64_t>(std::erase_if(
        lanes, [&](const auto& lane) { return rank(lane) < ranks[limits::timeline_lanes - 1]; }));
  }

  Log& log_;
  const Filter& filter_;
  const TimeZone& zone_;
  std::shared_ptr<Index> index_;
  Names names_;
  LaneTracer tracer_;
  PartyTimeline timeline_{.from = Time::max(), .to = Time::min()};
  Position passed_{};
  std::size_t refusals_ = 0;
};

}  // namespace

PartyTimeline party_timeline(Log& log, const Filter& filter, const TimeZone& zone) {
  const Filter subject{.player = filter.player,
                       .party = filter.player ? std::nullopt : filter.party,
                       .since = filter.since,
                       .until = filter.until,
                       .counted = true};
  log.catch_up();
  TimelineReader reader{log, subject, zone};
  std::optional<DamageError> damage;
  try {
    reader.read();
  } catch (const DamageError& error) {
    damage = error;
  }
  PartyTimeline timeline = reader.finish();
  timeline.damage = damage;
  return timeline;
}

}  // namespace partylog
