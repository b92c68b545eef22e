#include <fmt/format.h>

#include <partylog/replay/past.hpp>

#include "projections/snapshot/rebuild.hpp"
#include "replay/past/rebuilding.hpp"

namespace partylog {

Bound bound_of(const Moment& moment) {
  const Bound all;
  return {moment.position.value_or(all.position), moment.at.value_or(all.time)};
}

void check_covers(Log& log, const State& state, const Moment& moment) {
  const Bound bound = bound_of(moment);
  const bool is_before_base =
      (state.position > bound.position || state.time > bound.time) && state.position != Position{};
  if (is_before_base) {
    throw InputError(
        fmt::format("the log has been pruned: the earliest state it has is at position {}, {}",
                    number(state.position), to_string(state.time)));
  }
  if (moment.position && !moment.at && state.position != *moment.position) {
    throw InputError(fmt::format("there is no position {}: the log ends at {}",
                                 number(*moment.position), number(extent_of(log).last)));
  }
}

Projection folded_to(Log& log, const Bound& bound) {
  Projection projection = nearest_to(log, bound);
  fold(projection, log, bound);
  return projection;
}

Projection starting_point(Log& log, Start start, const Bound& bound) {
  if (start == Start::nearest_snapshot) return nearest_to(log, bound);
  auto snapshot = start == Start::latest_snapshot ? latest_snapshot(log, bound) : std::nullopt;
  return snapshot ? *std::move(snapshot) : beginning_of(log);
}

SoundPart<View> rebuild(Log& log, const Moment& moment, Start start, const Progress& progress,
                        const std::function<void(const State&, const Commit&)>& before_each) {
  const Bound bound = bound_of(moment);
  Projection projection;
  try {
    log.catch_up();
    projection = starting_point(log, start, bound);
    const ProgressReporter reporter{log, progress};
    fold(projection, log, bound, [&](const Commit& commit) {
      reporter.reached(commit.position);
      if (before_each) before_each(*projection.state, commit);
    });
  } catch (const DamageError& damage) {
    return {View{projection.state}, damage};
  }
  check_covers(log, *projection.state, moment);
  return {View{projection.state}};
}

SoundPart<View> excerpt_at(Log& log, const Moment& moment, const Subjects& subjects) try {
  log.catch_up();
  const Bound bound = bound_of(moment);
  CommitCache commits{log};
  PastStates states{commits};
  const Position last = std::min(bound.position, position_at(log, bound.time));
  const View view{states.after(std::max(last, commits.base()), subjects)};
  check_covers(log, view.state(), moment);
  return {view};
} catch (const DamageError&) {
  return rebuild(log, moment, Start::nearest_snapshot, {});
}

Past state_at(Log& log, const Moment& moment) {
  const auto [state, damage] = rebuild(log, moment, Start::nearest_snapshot, {});
  return whole(Past{state}, damage);
}

Past replay(Log& log, const Moment& moment, const Progress& progress) {
  const auto [state, damage] = rebuild(log, moment, Start::beginning, progress);
  return whole(Past{state}, damage);
}

namespace {

/// With the damage, if that has kept it from the log's end.
SoundPart<Extent> read_extent(Log& log) {
  Extent extent{.first = Position{1}};
  std::optional<DamageError> damage;
  const auto read = [&](const auto& start, std::int64_t most) {
    damage.reset();
    try {
      CommitReader reader{log, start()};
      for (; most > 0 && reader.advance(); --most) {
        extent.last_at = reader.commit().at;
        extent.last = reader.head().position;
        if (most == 1) extent = {extent.last, extent.last_at, extent.last, extent.last_at};
      }
    } catch (const DamageError& error) {
      damage = error;
    } catch (const Undecodable& error) {
      damage.emplace(extent.last + 1, error.what());
    }
    return !damage;
  };
  const auto beginning = [&] { return base_head_of(log); };
  const auto near_the_end = [&] {
    return head_at(log, std::max(log.known_head().position - 1, extent.last));
  };
  if (read(beginning, 1) && !read(near_the_end, INT64_MAX)) read(beginning, INT64_MAX);
  return {extent, damage};
}

}  // namespace

Extent extent_of(Log& log) { return read_extent(log).answer; }

void check_extent_reaches(Log& log, std::optional<Time> until) {
  const auto [extent, damage] = read_extent(log);
  if (damage && until.value_or(Time::max()) >= extent.last_at) throw DamageError(*damage);
}

}  // namespace partylog
