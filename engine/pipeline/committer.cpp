#include "engine/pipeline/committer.hpp"

#include <partylog/log/errors.hpp>

namespace partylog {
namespace {

/// A host submits in bursts, and a write that starts at a burst's first commit makes the rest wait.
/// So, unless it is hurried, a commit waits between one and two of these intervals to be written.
constexpr std::chrono::milliseconds batch_interval{1};
/// A batch this large takes about as long to decide as to sync, so write it without waiting for
/// more.
constexpr std::size_t enough_for_a_write = 512;
/// Waking a thread costs more than a command, so the thread polls for this many idle intervals
/// before it sleeps.
constexpr int idle_intervals = 4;

}  // namespace

Committer::Committer(Log& log, const Head& head, Generation generation, Listeners listeners)
    : log_(log),
      generation_(generation),
      listeners_(std::move(listeners)),
      durable_(head.position),
      head_(head),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

std::size_t Committer::add(const Commit& commit) {
  std::unique_lock lock{mutex_};
  std::size_t bytes = 0;
  try {
    if (added_.empty() || added_.back().full()) {
      if (spare_.empty()) spare_.emplace_back();
      added_.splice(added_.end(), spare_, spare_.begin());
    }
    bytes = added_.back().add(commit);
  } catch (const std::exception& error) {
    // The frame may hold a part of the commit.
    fail(error);
    throw;
  }
  const bool is_enough = added_.back().size() == enough_for_a_write || added_.back().full();
  hurried_ = hurried_ || is_enough;
  const bool must_wake = std::exchange(is_asleep_, false) || is_enough;
  lock.unlock();
  if (must_wake) changed_.notify_one();
  return bytes;
}

void Committer::hurry() {
  std::unique_lock lock{mutex_};
  if (added_.empty() || std::exchange(hurried_, true)) return;
  lock.unlock();
  changed_.notify_one();
}

void Committer::flush() {
  {
    const std::scoped_lock write_lock{write_mutex_};
    std::list<FrameBuilder> frames;
    std::unique_lock lock{mutex_};
    frames.swap(added_);
    hurried_ = false;
    ++flushes_;
    lock.unlock();
    if (frames.empty() || has_failed()) return;
    try {
      for (FrameBuilder& frame : frames) write(frame.finish(head_, generation_));
      // One is filled while the other is written. A burst must not hold on to more forever.
      lock.lock();
      if (spare_.size() < 2) spare_.splice(spare_.end(), frames, frames.begin());
      lock.unlock();
    } catch (const std::exception& error) {
      lock.lock();
      fail(error);
    }
  }
  listeners_.wake();
}

Head Committer::head() {
  const std::scoped_lock write_lock{write_mutex_};
  return head_;
}

void Committer::check() const {
  if (has_failed()) throw StoreError(failure_);
}

void Committer::fail(const std::exception& error) {
  if (has_failed()) return;
  failure_ = error.what();
  failed_.store(true, std::memory_order_release);
}

void Committer::run(const std::stop_token& stop) {
  std::unique_lock lock{mutex_};
  for (int idle = idle_intervals; !stop.stop_requested();) {
    is_asleep_ = idle >= idle_intervals && added_.empty();
    changed_.wait(lock, stop, [&] { return !is_asleep_; });
    const bool was_waiting = !added_.empty();
    const std::int64_t flushes = flushes_;
    changed_.wait_for(lock, stop, batch_interval, [&] { return hurried_; });
    idle = added_.empty() && flushes == flushes_ ? idle + 1 : 0;
    if (!hurried_ && (!was_waiting || flushes != flushes_)) continue;
    lock.unlock();
    flush();
    lock.lock();
  }
}

void Committer::write(const Frame& frame) {
  const auto began = std::chrono::steady_clock::now();
  const auto [outcome, cause] = log_.append(head_, frame);
  {
    const std::scoped_lock lock{times_mutex_};
    write_times_.add(std::chrono::steady_clock::now() - began);
  }
  if (outcome == Appended::fenced) throw StoreError(cause + "; nothing more can be written here");
  if (outcome == Appended::unknown) {
    throw StoreError("a write to the log failed (" + cause +
                     "), so the last commands may or may not be stored; fix the cause, reopen the "
                     "log, and retry them with their request ids");
  }
  head_ = frame.head();
  writes_.fetch_add(1, std::memory_order_relaxed);
  durable_.store(head_.position, std::memory_order_release);
  listeners_.reached(head_.position);
}

}  // namespace partylog
