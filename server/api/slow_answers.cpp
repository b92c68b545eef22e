#include "server/api/slow_answers.hpp"

#include "server/limits.hpp"

namespace partylog::server {

Reply SlowAnswers::ask(const std::string& question, Work work) {
  const auto stale = std::chrono::steady_clock::now() - limits::slow_answer_life;
  std::erase_if(answers_, [&](const auto& kept) {
    return kept.second->ready_at && kept.second->ready_at < stale;
  });
  if (const auto found = answers_.find(question); found != answers_.end())
    return found->second->ready_at ? answers_.extract(found).mapped()->reply : not_done_yet(jobs_);
  if (answers_.size() == limits::slow_answers) return unavailable("too many long jobs are waiting");

  const auto answer = answers_[question] = std::make_shared<Answer>();
  jobs_.post(
      [answer, work = std::move(work)](const Job& job) {
        json::object found = work(job);
        found["done"] = true;
        answer->reply = json_reply(found);
      },
      [answer](const std::exception_ptr& failure) {
        answer->ready_at = std::chrono::steady_clock::now();
        if (failure)
          answer->reply = problem(Status::internal_server_error, "failed", message_of(failure));
      });
  return not_done_yet(jobs_);
}

Reply not_done_yet(const JobQueue& jobs, json::object more) {
  more.insert({{"done", false},
               {"reached", number(jobs.status().reached)},
               {"end", number(jobs.status().end)}});
  return json_reply(more, Status::accepted);
}

}  // namespace partylog::server
