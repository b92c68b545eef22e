#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "log/store/store.hpp"

namespace partylog {

/// Group commit: encodes and stores commits, many in one write. Writes run on the committer's own
/// thread, or on the thread that calls `flush`.
class Committer {
 public:
  /// `log` must outlive the committer. After each write, the writing thread calls `reached` with
  /// the new durable position, before any `flush` can return. It then calls `wake` with no lock
  /// held, which it also does after a failure.
  Committer(Log& log, const Head& head, Generation generation,
            std::function<void(Position)> reached, std::function<void()> wake);

  /// `commit` must stay as it is until it is durable or the committer is destroyed.
  void add(const Commit& commit);

  /// Stops waiting for more commits to share the next write.
  void hurry();

  /// Returns once all that was added is durable, or has failed.
  void flush();

  /// The log's head after the last write.
  Head head();
  Position durable() const { return durable_.load(std::memory_order_acquire); }
  std::int64_t writes() const { return writes_.load(std::memory_order_relaxed); }

  /// Throws `StoreError` once a write has failed. Nothing is written after that.
  void check() const;
  bool has_failed() const { return failed_.load(std::memory_order_acquire); }

 private:
  void run(const std::stop_token& stop);
  void write(const std::vector<const Commit*>& commits);

  Log& log_;
  Generation generation_;
  std::function<void(Position)> reached_;
  std::function<void()> wake_;
  std::atomic<Position> durable_;
  std::atomic<std::int64_t> writes_ = 0;
  std::atomic<bool> failed_ = false;
  std::string failure_;  // Set once, before `failed_`.

  std::mutex write_mutex_;  // Held through a write, and taken before `mutex_`.
  Head head_;
  std::vector<const Commit*> writing_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<const Commit*> added_;
  bool hurried_ = false;
  bool is_asleep_ = false;
  std::int64_t flushes_ = 0;

  std::jthread thread_;
};

}  // namespace partylog
