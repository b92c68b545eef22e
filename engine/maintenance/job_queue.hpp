#pragma once

#include <atomic>
#include <deque>
#include <exception>
#include <functional>
#include <future>
#include <thread>

#include "projections/job.hpp"

namespace partylog {

/// Runs long jobs one at a time, each on a thread of its own. The host's thread makes every call.
class JobQueue {
 public:
  using Work = std::function<void(const Job&)>;
  /// Gets what the work threw, if anything.
  using Finish = std::function<void(const std::exception_ptr&)>;

  struct Status {
    Position reached{};
    Position end{};
  };

  /// A job's thread calls `wake` when its work has ended.
  explicit JobQueue(std::function<void()> wake) : wake_(std::move(wake)) {}

  void post(Work work, Finish finish);
  /// Finishes the running job if its work has ended, and starts the next.
  void poll();
  /// Waits a moment for the running job, if there is one, and then polls.
  void wait_briefly();
  /// Interrupts the running job and drops all, without finishing any.
  void clear();

  /// How far the running job has come in its current pass over the log.
  Status status() const { return {reached_, end_}; }

 private:
  struct Posted {
    Work work;
    Finish finish;
  };

  void start();

  std::function<void()> wake_;
  /// The first is running.
  std::deque<Posted> jobs_;
  std::future<std::exception_ptr> outcome_;
  std::atomic<Position> reached_{};
  std::atomic<Position> end_{};
  std::jthread thread_;
};

std::string message_of(const std::exception_ptr& failure);

}  // namespace partylog
