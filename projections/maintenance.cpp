#include "projections/maintenance.hpp"

#include "projections/snapshot/rebuild.hpp"

namespace partylog {

Maintenance::Maintenance(Log& log, MaintenancePlan plan)
    : log_(log),
      plan_(plan),
      index_due_{plan.index.page_commits()},
      snapshot_due_{plan.snapshot_commits} {}

void Maintenance::catch_up(Position last, const std::stop_token& stop) {
  if (last >= index_due_) {
    index_due_ = extend_index(log_, last, plan_.index, stop) + plan_.index.page_commits();
  }
  if (last >= snapshot_due_) take_snapshots(last, stop);
}

void Maintenance::take_snapshots(Position last, const std::stop_token& stop) {
  Projection projection = nearest_to(log_, {last});
  while (!stop.stop_requested()) {
    snapshot_due_ = projection.head.position + distance_after(*projection.state);
    if (snapshot_due_ > last) return;
    fold(projection, log_, {snapshot_due_}, {}, std::launch::deferred);
    save_snapshot(log_, projection);
  }
}

void Maintenance::leave_snapshot(const Projection& last) {
  const std::vector<SnapshotFile> files = snapshots_of(log_);
  const Position newest = files.empty() ? base_of(log_).head.position : files.back().position;
  if (last.head.position > newest + distance_after(*last.state) / 8) save_snapshot(log_, last);
}

std::int64_t Maintenance::distance_after(const State& state) const {
  return std::max(plan_.snapshot_commits, 2 * static_cast<std::int64_t>(state.size()));
}

Position Maintenance::prune(Time before, Position last) {
  const Bound dropped{last - 1, before - Duration{1}};
  Projection projection = nearest_to(log_, dropped);
  fold(projection, log_, dropped);
  const Position end = projection.head.position;
  if (end == base_of(log_).head.position) return end;

  // Remove the derived data first, since it holds what the pruned commits said about players.
  trim_index(log_, end);
  for (const SnapshotFile& file : snapshots_of(log_)) {
    if (file.position <= end) log_.derived().remove(file.name);
  }
  log_.prune({projection.head, encode_snapshot(projection)});
  return end;
}

}  // namespace partylog
