#include "engine/maintenance/maintenance_feed.hpp"

namespace partylog {

MaintenanceFeed::MaintenanceFeed(Log& log, State& state, MaintenanceThread& maintenance,
                                 const MaintenancePlan& plan)
    : state_(state), maintenance_(maintenance), plan_(plan), due_(state.position) {
  const std::int64_t distance = plan.distance_after(state);
  try {
    due_ = last_snapshot(log, state.position) + distance;
    if (state.position < due_ + distance) return;
  } catch (const StoreError&) {  // NOLINT(bugprone-empty-catch): maintenance will report it.
  }
  // Older snapshots are missing too.
  maintenance.fill_in(state.position);
  due_ = state.position + distance;
}

void MaintenanceFeed::observe(const Commit& commit) {
  maintenance_.observe(commit);
  // Snapshots are more commits apart than there are records, so this ends in time.
  if (capture_ && !capture_->step()) finish();
  if (capture_ || state_.position < due_) return;
  due_ = state_.position + plan_.distance_after(state_);
  capture_ = std::make_unique<Capture>(state_);
}

void MaintenanceFeed::finish() {
  if (!capture_) return;
  capture_->complete();
  maintenance_.save(std::move(capture_), plan_.distance_after(state_) * MaintenancePlan::thinning);
}

}  // namespace partylog
