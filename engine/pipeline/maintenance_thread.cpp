#include "engine/pipeline/maintenance_thread.hpp"

#include <utility>

#include <sys/resource.h>

#include "projections/snapshot/rebuild.hpp"

namespace partylog {
namespace {

/// Limits the memory of runs that wait while maintenance is behind. The rest are read back.
constexpr std::size_t most_waiting_runs = 128;

Position position_of(const Capture& capture) { return capture.header().head.position; }

}  // namespace

MaintenanceThread::MaintenanceThread(Log& log, const Head& head, MaintenancePlan plan)
    : log_(log),
      plan_(plan),
      run_start_(head),
      reached_(head.position),
      index_due_(plan.index.page_end({})) {
  if (plan.in_background)
    thread_ = std::jthread{[this](const std::stop_token& stop) { run(stop); }};
}

void MaintenanceThread::observe(const Commit& commit) {
  run_.add(commit);
  if (!plan_.index.ends_run(commit.position)) return;
  const std::scoped_lock lock{mutex_};
  unhashed_runs_.push_back(std::exchange(run_, {}));
}

void MaintenanceThread::observe_head(const Head& head) {
  if (!plan_.index.ends_run(head.position)) return;
  const std::scoped_lock lock{mutex_};
  unhashed_runs_.front().set_heads(std::exchange(run_start_, head), head);
  if (new_runs_.size() < most_waiting_runs) new_runs_.push_back(std::move(unhashed_runs_.front()));
  unhashed_runs_.pop_front();
}

void MaintenanceThread::reached(Position position) {
  const std::scoped_lock lock{mutex_};
  reached_ = std::max(reached_, position);
  notify_if_work();
}

void MaintenanceThread::save(std::unique_ptr<const Capture> capture) {
  const std::scoped_lock lock{mutex_};
  capture_.swap(capture);
  if (capture) fill_in_to_ = position_of(*capture);
  notify_if_work();
}

void MaintenanceThread::fill_in(Position last) {
  const std::scoped_lock lock{mutex_};
  fill_in_to_ = last;
  notify_if_work();
}

Position MaintenanceThread::prune(Time before) {
  const std::scoped_lock work_lock{work_mutex_};
  std::unique_lock lock{mutex_};
  const Position last = reached_;
  lock.unlock();
  return prune_log(log_, before, last);
}

void MaintenanceThread::finish(const Projection& last) {
  thread_ = {};
  work({});
  try {
    leave_snapshot(log_, last, plan_);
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
    changed_.wait(lock, stop, [&] { return has_work(); });
  }
}

void MaintenanceThread::work(const std::stop_token& stop) {
  const std::scoped_lock work_lock{work_mutex_};
  std::unique_lock lock{mutex_};
  if (!has_work()) return;
  const Position last = reached_;
  lock.unlock();
  try {
    write_index(last, stop);
    write_snapshots(last, stop);
    lock.lock();
    is_failing_ = false;
  } catch (const DamageError& damage) {
    lock.lock();
    retry_from_ = Position{INT64_MAX};
    failure_ = std::string{"snapshots and the index are no longer kept up: "} + damage.what();
  } catch (const std::exception& error) {
    lock.lock();
    retry_from_ = reached_ + plan_.index.page_commits();
    note_failure(error);
  }
}

void MaintenanceThread::write_index(Position last, const std::stop_token& stop) {
  std::unique_lock lock{mutex_};
  if (last < index_due_) return;
  if (unstored_runs_.size() < most_waiting_runs)
    std::ranges::move(std::exchange(new_runs_, {}), std::back_inserter(unstored_runs_));
  lock.unlock();
  const Position end = extend_index(log_, last, plan_.index, unstored_runs_, stop);
  std::erase_if(unstored_runs_, [&](const RunBuilder& run) { return run.after().position < end; });
  lock.lock();
  index_due_ = plan_.index.page_end(end);
}

void MaintenanceThread::write_snapshots(Position last, const std::stop_token& stop) {
  std::unique_lock lock{mutex_};
  if (const std::optional<Position> end = fill_in_to_; end && *end <= last) {
    lock.unlock();
    fill_in_snapshots(log_, *end, plan_, stop);
    if (stop.stop_requested()) return;
    lock.lock();
    if (fill_in_to_ == end) fill_in_to_.reset();
  }
  if (!capture_ || position_of(*capture_) > last) return;
  const std::unique_ptr<const Capture> capture = std::move(capture_);
  lock.unlock();
  try {
    save_snapshot(log_, *capture);
  } catch (...) {
    lock.lock();
    fill_in_to_ = std::max(fill_in_to_, std::optional{position_of(*capture)});
    throw;
  }
}

bool MaintenanceThread::has_work() const {
  return reached_ >= retry_from_ &&
         (reached_ >= index_due_ || (fill_in_to_ && reached_ >= *fill_in_to_) ||
          (capture_ && reached_ >= position_of(*capture_)));
}

void MaintenanceThread::notify_if_work() {
  if (has_work()) changed_.notify_one();
}

void MaintenanceThread::note_failure(const std::exception& error) {
  if (std::exchange(is_failing_, true)) return;
  failure_ = std::string{"snapshots and the index have fallen behind, which only slows reading: "} +
             error.what();
}

}  // namespace partylog
