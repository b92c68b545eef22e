#include "engine/maintenance/job_queue.hpp"

#include <utility>

#include "log/platform/platform.hpp"

namespace partylog {

void JobQueue::post(Work work, Finish finish) {
  jobs_.push_back({std::move(work), std::move(finish)});
  if (jobs_.size() == 1) start();
}

void JobQueue::poll() {
  if (jobs_.empty() || outcome_.wait_for(std::chrono::seconds{0}) != std::future_status::ready)
    return;
  thread_.join();
  const std::exception_ptr failure = outcome_.get();
  const Finish finish = std::move(jobs_.front().finish);
  jobs_.pop_front();
  reached_ = end_ = Position{};
  if (!jobs_.empty()) start();
  finish(failure);
}

void JobQueue::wait_briefly() {
  constexpr std::chrono::milliseconds moment{100};
  if (!jobs_.empty()) outcome_.wait_for(moment);
  poll();
}

void JobQueue::clear() {
  thread_ = {};
  jobs_.clear();
}

void JobQueue::start() {
  std::promise<std::exception_ptr> outcome;
  outcome_ = outcome.get_future();
  auto run = [this, work = std::move(jobs_.front().work),
              outcome = std::move(outcome)](const std::stop_token& stop) mutable {
    platform::lower_thread_priority();
    std::exception_ptr failure;
    try {
      work({stop, [this](Position reached, Position end) {
              reached_ = reached;
              end_ = end;
            }});
    } catch (...) {
      failure = std::current_exception();
    }
    outcome.set_value(std::move(failure));
    wake_();
  };
  thread_ = std::jthread{std::move(run)};
}

std::string message_of(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    return error.what();
  }
}

}  // namespace partylog
