#include "replay/report/timeline.hpp"

#include <partylog/log/limits.hpp>

#include "log/json/json.hpp"
#include "replay/history/conditions.hpp"
#include "replay/history/empty_history.hpp"
#include "replay/history/highlight.hpp"
#include "replay/history/names.hpp"
#include "replay/history/search.hpp"
#include "replay/history/tracer.hpp"
#include "replay/past/rebuilding.hpp"

namespace partylog {
namespace {

/// Takes the marks from the subject's history, and keeps a tracer in step with it for the lanes.
class TimelineReader {
 public:
  TimelineReader(Log& log, const Filter& filter, const TimeZone& zone, const Progress& progress)
      : log_(log),
        filter_(filter),
        zone_(zone),
        tracer_(commits_,
                {filter.player ? std::vector{*filter.player} : std::vector<PlayerId>{},
                 filter.party, filter.player, filter.since, filter.until},
                progress) {}

  void read() {
    const Extent extent = extent_of(log_);
    const Time since = std::max(filter_.since.value_or(extent.first_at), extent.first_at);
    const Time until = std::min(filter_.until.value_or(extent.last_at), extent.last_at);
    start_ = tracer_.begin().position;
    if (tracer_.is_engaged() && since <= until) reach(since);
    // A player's history has these, but a party's does not.
    const auto add_host_change = [&](const Commit& commit) {
      if (filter_.party && is_host_change(commit) && tracer_.is_engaged()) add(commit);
    };
    for (Search search{commits_, filter_}; const Commit* commit = search.next();) {
      tracer_.follow(commit->position, add_host_change);
      add(*commit);
    }
    tracer_.follow(extent.last, add_host_change);
    if (tracer_.is_engaged() && since <= until) reach(until);
    check_extent_reaches(log_, filter_.until);
  }

  /// It also works after damage has ended `read`.
  Timeline finish() {
    if (timeline_.from > timeline_.to) return {};
    timeline_.lanes = tracer_.lanes();
    keep_the_longest_stays();
    for (Lane& lane : timeline_.lanes) {
      lane.name = names_.of(lane.player, std::max(start_, added_));
      // That everyone is offline before their first commit is no part of a whole story.
      std::erase_if(lane.spans, [&](const Span& span) {
        return !filter_.since && span.condition == Condition::offline && !span.from &&
               span.to == timeline_.from;
      });
    }
    return std::move(timeline_);
  }

 private:
  void reach(Time time) {
    timeline_.from = std::min(timeline_.from, time);
    timeline_.to = std::max(timeline_.to, time);
  }

  void add(const Commit& commit) {
    if (std::exchange(added_, commit.position) == commit.position) return;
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
    std::vector<Lane>& lanes = timeline_.lanes;
    if (lanes.size() <= limits::timeline_lanes) return;
    const auto rank = [&](const Lane& lane) {
      Duration stay{};
      for (const Span& span : lane.spans) {
        if (span.condition == Condition::member)
          stay += span.to.value_or(timeline_.to) - span.from.value_or(timeline_.from);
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
  CommitCache commits_{log_};
  Names names_{commits_};
  Tracer tracer_;
  Timeline timeline_{.from = Time::max(), .to = Time::min()};
  /// The last commit before the window, and the last that was added.
  Position start_{};
  Position added_{};
  std::size_t refusals_ = 0;
};

json::object lane_json(const Lane& lane) {
  json::array spans;
  for (const auto& [condition, party, from, to] : lane.spans) {
    json::object span{
        {"condition", enum_name(condition)}, {"from", as_json(from)}, {"to", as_json(to)}};
    if (party) span["party"] = number(*party);
    spans.emplace_back(std::move(span));
  }
  return {{"player", lane.player.str()},
          {"name", text_or_null(lane.name)},
          {"spans", std::move(spans)}};
}

}  // namespace

Timeline timeline(Log& log, const TimelineQuestion& question, const TimeZone& zone,
                  const Progress& progress) {
  if (question.player.has_value() == question.party.has_value())
    throw InputError("a timeline needs either a player or a party");
  const Filter filter = validated({.player = question.player,
                                   .party = question.party,
                                   .since = question.since,
                                   .until = question.until,
                                   .counted = true});
  log.catch_up();
  TimelineReader reader{log, filter, zone, progress};
  const auto damage = damage_in([&] { reader.read(); });
  Timeline answer = reader.finish();
  if (!damage) answer.notes = notes_on(log, filter, zone, answer.lanes.empty());
  return whole(std::move(answer), damage);
}

std::string to_json(const Timeline& timeline) {
  json::array lanes;
  for (const Lane& lane : timeline.lanes) lanes.emplace_back(lane_json(lane));
  json::array marks;
  for (const auto& [kind, player, at, position, text] : timeline.marks) {
    marks.push_back({{"kind", enum_name(kind)},
                     {"player", text_or_null(player)},
                     {"at", to_string(at)},
                     {"position", number(position)},
                     {"text", text}});
  }
  return json_line({{"from", to_string(timeline.from)},
                    {"to", to_string(timeline.to)},
                    {"lanes", std::move(lanes)},
                    {"marks", std::move(marks)},
                    {"players_left_out", timeline.players_left_out},
                    {"refusals_left_out", timeline.refusals_left_out}});
}

Time time_of(const Commit& commit) {
  const RefusalsCounted* counted = counts_in(commit);
  return counted != nullptr ? std::min(times_of(*counted).first, commit.at) : commit.at;
}

}  // namespace partylog
