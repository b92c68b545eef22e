#include "engine/pipeline/committer.hpp"

#include <partylog/log/errors.hpp>

namespace partylog {
namespace {

/// A host submits in bursts, and a write that starts at a burst's first commit makes the rest wait.
/// So, unless it is hurried, a commit waits between one and two of these intervals to be written.
constexpr std::chrono::milliseconds batch_interval{1};
/// A batch this large takes about as long to encode as to sync, so write it without waiting for
/// more.
constexpr std::size_t enough_for_a_write = 128;
/// Waking a thread costs more than a command, so the thread polls for this many idle intervals
/// before it sleeps.
constexpr int idle_intervals = 4;

}  // namespace

Committer::Committer(Log& log, const Head& head, Generation generation,
                     std::function<void(Position)> reached, std::function<void()> wake)
    : log_(log),
      generation_(generation),
      reached_(std::move(reached)),
      wake_(std::move(wake)),
      durable_(head.position),
      head_(head),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Committer::add(const Commit& commit) {
  std::unique_lock lock{mutex_};
  added_.push_back(&commit);
  const bool is_enough = added_.size() == enough_for_a_write;
  hurried_ = hurried_ || is_enough;
  if (!std::exchange(is_asleep_, false) && !is_enough) return;
  lock.unlock();
  changed_.notify_one();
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
    {
      const std::scoped_lock lock{mutex_};
      writing_.clear();
      writing_.swap(added_);
      hurried_ = false;
      ++flushes_;
    }
    if (writing_.empty() || has_failed()) return;
    try {
      write(writing_);
    } catch (const std::exception& error) {
      failure_ = error.what();
      failed_.store(true, std::memory_order_release);
    }
  }
  wake_();
}

Head Committer::head() {
  const std::scoped_lock write_lock{write_mutex_};
  return head_;
}

void Committer::check() const {
  if (has_failed()) throw StoreError(failure_);
}

void Committer::run(const std::stop_token& stop) {
  std::unique_lock lock{mutex_};
  for (int idle = idle_intervals; !stop.stop_requested();) {
    if (idle >= idle_intervals) {
      is_asleep_ = true;
      changed_.wait(lock, stop, [&] { return !added_.empty(); });
      is_asleep_ = false;
    }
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

void Committer::write(const std::vector<const Commit*>& commits) {
  for (auto next = commits.begin(); next != commits.end();) {
    Frame frame{head_, generation_};
    while (next != commits.end() && !frame.full()) frame.add(**next++);
    const auto [outcome, cause] = log_.append(head_, frame);
    if (outcome == Appended::fenced) throw StoreError(cause + "; nothing more can be written here");
    if (outcome == Appended::unknown) {
      throw StoreError(
          "a write to the log failed (" + cause +
          "), so the last commands may or may not be stored; fix the cause, reopen the "
          "log, and retry them with their request ids");
    }
    head_ = frame.head();
    writes_.fetch_add(1, std::memory_order_relaxed);
    durable_.store(head_.position, std::memory_order_release);
    reached_(head_.position);
  }
}

}  // namespace partylog
