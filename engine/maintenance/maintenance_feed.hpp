#pragma once

#include "engine/maintenance/maintenance_thread.hpp"

namespace partylog {

/// The host thread's part of maintenance. It shows each commit to the maintenance thread, and
/// whenever a snapshot is due it captures the live state, a little with each commit.
class MaintenanceFeed {
 public:
  /// `state` is at the end of `log`. It and `maintenance` must outlive the feed.
  MaintenanceFeed(Log& log, State& state, MaintenanceThread& maintenance,
                  const MaintenancePlan& plan);

  /// `commit` is the last one folded into the state.
  void observe(const Commit& commit);
  /// Completes the capture in progress, if there is one.
  void finish();

 private:
  State& state_;
  MaintenanceThread& maintenance_;
  MaintenancePlan plan_;
  Position due_;
  std::unique_ptr<Capture> capture_;
};

}  // namespace partylog
