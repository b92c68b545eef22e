#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include <partylog/engine/histogram.hpp>

#include "log/store/store.hpp"

namespace partylog {

/// Group commit: compresses, hashes and stores commits, many in one write. Writes run on the
/// committer's own thread, or on the thread that calls `flush`.
class Committer {
 public:
  /// The thread that writes calls these.
  struct Listeners {
    /// With the new durable position after each write, before any `flush` can return.
    std::function<void(Position)> reached;
    /// After each write or failure, with no lock held.
    std::function<void()> wake;
  };

  /// `log` must outlive the committer.
  Committer(Log& log, const Head& head, Generation generation, Listeners listeners);

  /// Encodes `commit` on the caller's thread, whose cache still holds it. One thread calls this.
  /// Returns the bytes that it takes before compression.
  std::size_t add(const Commit& commit);

  /// Stops waiting for more commits to share the next write.
  void hurry();

  /// Returns once all that was added is durable, or has failed.
  void flush();

  /// The log's head after the last write.
  Head head();
  Position durable() const { return durable_.load(std::memory_order_acquire); }
  std::int64_t writes() const { return writes_.load(std::memory_order_relaxed); }
  Histogram write_times() const {
    const std::scoped_lock lock{times_mutex_};
    return write_times_;
  }

  /// Throws `StoreError` once a write has failed. Nothing is written after that.
  void check() const;
  bool has_failed() const { return failed_.load(std::memory_order_acquire); }

 private:
  /// The caller must hold `mutex_`.
  void fail(const std::exception& error);
  void run(const std::stop_token& stop);
  void write(const Frame& frame);

  Log& log_;
  Generation generation_;
  Listeners listeners_;
  std::atomic<Position> durable_;
  std::atomic<std::int64_t> writes_ = 0;
  std::atomic<bool> failed_ = false;
  std::string failure_;  // Set once, before `failed_`.

  mutable std::mutex times_mutex_;
  Histogram write_times_;

  std::mutex write_mutex_;  // Held through a write, and taken before `mutex_`.
  Head head_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::list<FrameBuilder> added_;  // None of them is empty.
  std::list<FrameBuilder> spare_;
  bool hurried_ = false;
  bool is_asleep_ = false;
  std::int64_t flushes_ = 0;

  std::jthread thread_;
};

}  // namespace partylog
