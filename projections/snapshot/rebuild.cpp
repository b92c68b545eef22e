#include "projections/snapshot/rebuild.hpp"

#include <sstream>

#include <fmt/format.h>

#include "log/store/read_ahead.hpp"
#include "projections/state/evolve.hpp"
#include "projections/state/invariants.hpp"
#include "projections/state/prefetch.hpp"

namespace partylog {
namespace {

constexpr std::string_view snapshot_prefix = "snapshot-";

}  // namespace

Projection beginning_of(const Log& log) {
  const Base base = base_of(log);
  if (base.snapshot.empty()) return {};
  try {
    Projection projection = decode_snapshot(base.snapshot);
    if (projection.head != base.head) throw Undecodable("it is of another log");
    return projection;
  } catch (const Undecodable& error) {
    throw DamageError(base.head.position,
                      fmt::format("the base cannot be read ({})", error.what()));
  }
}

Projection nearest_to(Log& log, const Bound& bound) {
  try {
    if (auto projection = latest_snapshot(log, bound)) return *std::move(projection);
  } catch (const Outage&) {
    throw;
  } catch (const StoreError&) {
    return beginning_of(log);  // Replaying the commits gives the same state.
  }
  return beginning_of(log);
}

std::optional<Projection> latest_snapshot(Log& log, const Bound& bound) {
  const std::vector<SnapshotFile> files = snapshots_of(log);
  for (auto file = files.rbegin(); file != files.rend(); ++file) {
    if (!bound.admits(file->position, file->time)) continue;
    if (auto projection = load_snapshot(log, *file)) return projection;
  }
  return std::nullopt;
}

void fold(Projection& projection, Log& log, const Bound& bound,
          const std::function<void(const Commit&)>& before_each, std::launch reading) {
  ReadAhead reader{log, projection.head, bound.position, reading};
  Prefetcher prefetcher;
  for (std::span<const ChainedCommit> group; !(group = reader.next(Prefetcher::group)).empty();) {
    for (const ChainedCommit& read : group) prefetcher.add(read.commit.request);
    prefetcher.run(*projection.state);
    for (const auto& [commit, head] : group) {
      if (commit.at > bound.time) return;
      if (before_each) before_each(commit);
      try {
        evolve(*projection.state, commit);
        check_invariants(*projection.state, commit);
      } catch (const DamageError&) {
        // The commit is half folded in, and only starting over undoes that.
        const Bound sound{commit.position - 1};
        projection = nearest_to(log, sound);
        fold(projection, log, sound);
        throw;
      }
      projection.head = head;
    }
  }
}

std::vector<SnapshotFile> snapshots_of(Log& log) {
  std::vector<SnapshotFile> files;
  for (const std::string& name : log.derived().names()) {
    std::int64_t position = 0;
    char separator = 0;
    std::int64_t time = 0;
    if (name.starts_with(snapshot_prefix) &&
        std::istringstream{name.substr(snapshot_prefix.size())} >> position >> separator >> time) {
      files.push_back({name, Position{position}, Time{Duration{time}}});
    }
  }
  return files;
}

std::optional<Projection> load_snapshot(Log& log, const SnapshotFile& file) {
  try {
    Projection projection = decode_snapshot(log.derived().get(file.name));
    const bool as_named =
        projection.head.position == file.position && projection.state->time == file.time;
    if (as_named && contains_head(log, projection.head)) return projection;
    return std::nullopt;
  } catch (const Undecodable&) {
    return std::nullopt;
  }
}

void save_snapshot(Log& log, const Projection& projection) {
  log.derived().put(fmt::format("{}{:015}-{}", snapshot_prefix, number(projection.head.position),
                                projection.state->time.time_since_epoch().count()),
                    encode_snapshot(projection));
}

}  // namespace partylog
