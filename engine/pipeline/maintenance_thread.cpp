#include "engine/pipeline/maintenance_thread.hpp"

#include <utility>

#include <sys/resource.h>

namespace partylog {

MaintenanceThread::MaintenanceThread(Log& log, MaintenancePlan plan)
    : maintenance_(log, plan),
      retry_commits_(plan.index.page_commits()),
      due_(maintenance_.next_due()) {
  if (plan.in_background)
    thread_ = std::jthread{[this](const std::stop_token& stop) { run(stop); }};
}

void MaintenanceThread::reached(Position position) {
  const std::scoped_lock lock{mutex_};
  reached_ = std::max(reached_, position);
  if (reached_ >= due_) changed_.notify_one();
}

Position MaintenanceThread::prune(Time before) {
  const std::scoped_lock work_lock{work_mutex_};
  std::unique_lock lock{mutex_};
  const Position last = reached_;
  lock.unlock();
  return maintenance_.prune(before, last);
}

void MaintenanceThread::finish(const Projection& last) {
  thread_ = {};
  work({});
  try {
    maintenance_.leave_snapshot(last);
  } catch (const StoreError& error) {
    const std::scoped_lock lock{mutex_};
    note_failure(error);
  }
}

std::optional<std::string> MaintenanceThread::take_failure() {
  const std::scoped_lock lock{mutex_};
  return std::exchange(failure_, std::nullopt);
}

void MaintenanceThread::run(const std::stop_token& stop) {
#ifdef __linux__
  // On Linux, niceness is per thread. This thread yields to the host's threads, but not so much
  // that it starves while it holds a lock.
  constexpr int niceness = 5;
  ::setpriority(PRIO_PROCESS, 0, ::getpriority(PRIO_PROCESS, 0) + niceness);
#endif
  while (!stop.stop_requested()) {
    work(stop);
    std::unique_lock lock{mutex_};
    changed_.wait(lock, stop, [&] { return reached_ >= due_; });
  }
}

void MaintenanceThread::work(const std::stop_token& stop) {
  const std::scoped_lock work_lock{work_mutex_};
  std::unique_lock lock{mutex_};
  const Position last = reached_;
  if (last < due_) return;
  lock.unlock();
  try {
    maintenance_.catch_up(last, stop);
    lock.lock();
    due_ = maintenance_.next_due();
    is_failing_ = false;
  } catch (const DamageError& damage) {
    lock.lock();
    due_ = Position{INT64_MAX};
    failure_ = std::string{"snapshots and the index are no longer kept up: "} + damage.what();
  } catch (const std::exception& error) {
    lock.lock();
    due_ = reached_ + retry_commits_;
    note_failure(error);
  }
}

void MaintenanceThread::note_failure(const std::exception& error) {
  if (std::exchange(is_failing_, true)) return;
  failure_ = std::string{"snapshots and the index have fallen behind, which only slows reading: "} +
             error.what();
}

}  // namespace partylog
