#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "engine/maintenance/job_queue.hpp"
#include "server/net/reply.hpp"

namespace partylog::server {

/// Answers that take longer than a request may. The client repeats its request until it gets one,
/// so a restart or a failover in between only starts the work again.
class SlowAnswers {
 public:
  using Work = std::function<json::object(const Job&)>;

  /// `jobs` must outlive it.
  explicit SlowAnswers(JobQueue& jobs) : jobs_(jobs) {}

  /// The answer to `question`, which is then forgotten, or else a 202. The first call starts
  /// `work`.
  Reply ask(const std::string& question, Work work);

 private:
  struct Answer {
    /// Only the job touches this until it is ready.
    Reply reply{};
    std::optional<std::chrono::steady_clock::time_point> ready_at{};
  };

  JobQueue& jobs_;
  std::map<std::string, std::shared_ptr<Answer>> answers_;
};

/// A 202 that says how far the running job has come. `more` is added to it.
Reply not_done_yet(const JobQueue& jobs, json::object more = {});

}  // namespace partylog::server
