#include "projections/upkeep.hpp"

#include "projections/rebuild.hpp"

namespace partylog {

Upkeep::Upkeep(Log& log, UpkeepPlan plan)
    : log_(log),
      plan_(plan),
      index_due_{plan.index.page_commits()},
      snapshot_due_{plan.snapshot_commits} {}

void Upkeep::catch_up(Position last, const std::stop_token& stop) {
  if (last >= index_due_) {
    index_due_ = extend_index(log_, last, plan_.index, stop) + plan_.index.page_commits();
  }
  if (last >= snapshot_due_) take_snapshots(last, stop);
}

void Upkeep::take_snapshots(Position last, const std::stop_token& stop) {
  Projection projection = nearest_to(log_, {last});
  while (!stop.stop_requested()) {
    const auto records = static_cast<std::int64_t>(projection.state->size());
    snapshot_due_ = projection.head.position + std::max(plan_.snapshot_commits, 2 * records);
    if (snapshot_due_ > last) return;
    fold(projection, log_, {snapshot_due_});
    save_snapshot(log_, projection);
  }
}

Position Upkeep::prune(Time before, Position last) {
  const Bound dropped{last - 1, before - Duration{1}};
  Projection projection = nearest_to(log_, dropped);
  fold(projection, log_, dropped);
  const Position end = projection.head.position;
  if (end == base_of(log_).head.position) return end;

  log_.prune({projection.head, encode_snapshot(projection)});
  // Derived data names players too, so it goes with the commits.
  trim_index(log_, end);
  for (const SnapshotFile& file : snapshots_of(log_)) {
    if (file.position <= end) log_.derived().remove(file.name);
  }
  return end;
}

}  // namespace partylog
