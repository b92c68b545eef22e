#include "engine/maintenance/maintenance_thread.hpp"

#include <utility>

#include "engine/maintenance/job_queue.hpp"
#include "log/platform/platform.hpp"
#include "projections/index/index.hpp"
#include "projections/rewritten_log.hpp"

namespace partylog {
namespace {

/// Limits the memory of segments that wait while maintenance is behind. The rest are read back.
constexpr std::size_t most_waiting_segments = 8;

Position position_of(const Capture& capture) { return capture.header().head.position; }

}  // namespace

MaintenanceThread::MaintenanceThread(Log& log, const State& state, MaintenancePlan plan)
    : log_(log),
      plan_(plan),
      segment_(plan_.index, state.position),
      reached_(state.position),
      indexed_(plan_.has_index ? Position{} : Position{INT64_MAX / 2}) {
  if (plan_.in_background)
    thread_ = std::jthread{[this](const std::stop_token& stop) { run(stop); }};
}

void MaintenanceThread::observe(const Commit& commit) {
  if (!plan_.has_index) return;
  segment_.add(commit);
  if (!segment_.is_complete()) return;
  SegmentBuilder complete = std::exchange(segment_, {plan_.index, commit.position});
  const std::scoped_lock lock{mutex_};
  if (segments_.size() < most_waiting_segments) segments_.push_back(std::move(complete));
}

void MaintenanceThread::reached(Position position) {
  const std::scoped_lock lock{mutex_};
  reached_ = std::max(reached_, position);
  notify_if_work();
}

void MaintenanceThread::save(std::unique_ptr<Capture> capture, std::int64_t old_distance) {
  const std::scoped_lock lock{mutex_};
  old_distance_ = old_distance;
  capture_.swap(capture);
  if (capture) fill_in_to_ = position_of(*capture);
  notify_if_work();
}

void MaintenanceThread::fill_in(Position last) {
  const std::scoped_lock lock{mutex_};
  fill_in_to_ = last;
  notify_if_work();
}

Pruning MaintenanceThread::prune(Time before, Position last, const Job& job) {
  const Position old = base_of(log_).head.position;
  const std::optional<Base> base = base_before(log_, before, last, job);
  if (!base) return {old + 1, 0};
  const Position end = base->head.position;
  const std::scoped_lock work_lock{work_mutex_};
  outdated_ = std::max(outdated_, end);
  // Remove the snapshots first, since they hold what the pruned commits said about players.
  remove_snapshots_through(log_, end);
  // A prune that fails may still have taken effect. The index finds that out when it is opened.
  index_.reset();
  log_.prune(*base);
  if (index_store_of(log_)) with_index([&](IndexWriter& index) { index.trim(base->head); });
  return {end + 1, number(end) - number(old)};
}

void MaintenanceThread::erase(Position last, const PersonalText* personal, const Job& job) {
  std::unique_lock work_lock{work_mutex_, std::defer_lock};
  if (personal != nullptr && unapplied_forget(log_, last)) {
    StoreNumber old_index{};
    work_lock.lock();
    with_index([&](IndexWriter& index) { old_index = index.store(); });
    work_lock.unlock();
    const StoreNumber new_index{static_cast<std::int64_t>(old_index) + 1};
    const std::unique_ptr<Rewrite> rewrite =
        stage_erasure(log_, last, *personal, new_index, plan_, job);

    // The old derived data goes first, so that none of it can outlast the old commits.
    work_lock.lock();
    outdated_ = std::max(outdated_, last);
    index_.reset();
    log_.derived().remove_store(old_index);
    remove_snapshots_through(log_, last - 1);
    rewrite->publish();
    index_reached(plan_.index.before_segment(plan_.index.segment_of(last)));
  } else {
    work_lock.lock();
  }
  if (base_of(log_).head.position >= last) {
    // A prune has taken the rewrite's place, but only trims the index.
    index_.reset();
    for (const StoreNumber store : log_.derived().stores()) log_.derived().remove_store(store);
    index_reached({});
  }
  settle_staged_data(log_);
  work_lock.unlock();
  log_.purge(last, job.stop);
  if (job.stop.stop_requested()) throw Interrupted{};
  // A read that is under way keeps the replaced files on the disk.
  work_lock.lock();
}

std::int64_t MaintenanceThread::lag() const {
  const std::scoped_lock lock{mutex_};
  return std::max<std::int64_t>(number(reached_) - number(indexed_), 0);
}

void MaintenanceThread::finish(const Projection& last, const Progress& progress) {
  thread_ = {};
  await(progress);
  index_.reset();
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
  platform::lower_thread_priority();
  while (!stop.stop_requested()) {
    work({stop});
    std::unique_lock lock{mutex_};
    changed_.wait(lock, stop, [&] { return has_work(); });
  }
}

void MaintenanceThread::work(const Job& job) {
  const std::scoped_lock work_lock{work_mutex_};
  std::unique_lock lock{mutex_};
  if (!has_work()) return;
  const Position last = reached_;
  lock.unlock();
  try {
    write_index(last, job);
    write_snapshots(last, job);
    lock.lock();
    is_failing_ = false;
  } catch (const Interrupted&) {
    return;
  } catch (const DamageError& damage) {
    lock.lock();
    retry_from_ = Position{INT64_MAX};
    failure_ = std::string{"snapshots and the index are no longer kept up: "} + damage.what();
  } catch (const std::exception& error) {
    lock.lock();
    retry_from_ = reached_ + plan_.index.segment_commits();
    note_failure(error);
  }
}

void MaintenanceThread::with_index(const std::function<void(IndexWriter&)>& use) {
  try {
    if (!index_) index_.emplace(log_, plan_.index);
    use(*index_);
  } catch (const Interrupted&) {
    throw;
  } catch (const Undecodable& error) {
    index_.reset();
    if (const auto store = index_store_of(log_)) log_.derived().remove_store(*store);
    throw StoreError(std::string{"the index is lost, and will be built again: "} + error.what());
  } catch (...) {
    index_.reset();
    throw;
  }
}

void MaintenanceThread::write_index(Position last, const Job& job) {
  std::unique_lock lock{mutex_};
  if (last < plan_.index.segment_end(indexed_)) return;
  const auto unwritten = std::ranges::find_if(segments_, [&](const SegmentBuilder& segment) {
    return plan_.index.segment_end(segment.after()) > last;
  });
  std::vector<SegmentBuilder> built{std::move_iterator{segments_.begin()},
                                    std::move_iterator{unwritten}};
  segments_.erase(segments_.begin(), unwritten);
  lock.unlock();
  std::erase_if(built, [&](const SegmentBuilder& segment) { return segment.after() < outdated_; });
  with_index([&](IndexWriter& index) {
    const auto progress = [&](Position reached, Position end) {
      index_reached(index.end());
      if (job.progress) job.progress(reached, end);
    };
    index.extend(last, built, {job.stop, progress});
    index_reached(index.end());
  });
}

void MaintenanceThread::index_reached(Position position) {
  const std::scoped_lock lock{mutex_};
  indexed_ = position;
  notify_if_work();
}

void MaintenanceThread::write_snapshots(Position last, const Job& job) {
  std::unique_lock lock{mutex_};
  if (const std::optional<Position> end = fill_in_to_; end && *end <= last) {
    lock.unlock();
    fill_in_snapshots(log_, *end, plan_, job);
    lock.lock();
    if (fill_in_to_ == end) fill_in_to_.reset();
  }
  if (!capture_ || position_of(*capture_) > last) return;
  const std::unique_ptr<Capture> capture = std::move(capture_);
  const std::int64_t old_distance = old_distance_;
  lock.unlock();
  if (position_of(*capture) <= outdated_) return;
  try {
    save_snapshot(log_, *capture);
    thin_snapshots(log_, capture->header().time - MaintenancePlan::recent, old_distance);
  } catch (...) {
    lock.lock();
    fill_in_to_ = std::max(fill_in_to_, std::optional{position_of(*capture)});
    throw;
  }
}

bool MaintenanceThread::has_work() const {
  return reached_ >= retry_from_ && (reached_ >= plan_.index.segment_end(indexed_) ||
                                     (fill_in_to_ && reached_ >= *fill_in_to_) ||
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
