#include "engine/pipeline/admission.hpp"

#include "engine/validation.hpp"

namespace partylog {

void Admission::admit(Request&& request, const Facts& facts, Engine::Done&& done, Time at,
                      Decided&& decided) {
  if (waiting_.empty() && !sequencer_.has_timers_due_by(at)) {
    pass_on(request, facts, done, at, decided, Budget::unlimited());
    return;
  }
  waiting_.push_back({std::move(request), facts, std::move(done), at, std::move(decided)});
  if (waiting_.size() == 1) {
    drain_briefly();
  } else {
    // Each new request advances the backlog by one step. Otherwise a busy host with a small budget
    // would never catch up.
    drain(Budget::one_step());
  }
}

bool Admission::drain(Budget budget) {
  while (!waiting_.empty()) {
    auto& [request, facts, done, at, decided] = waiting_.front();
    if (prefetched_ == 0 && !sequencer_.has_timers_due_by(at)) {
      prefetched_ = std::min(waiting_.size(), Prefetcher::group);
      sequencer_.prefetch(waiting_ | std::views::transform(&Waiting::request));
    }
    if (!pass_on(request, facts, done, at, decided, budget)) return false;
    if (prefetched_ > 0) --prefetched_;
    waiting_.pop_front();
    if (budget.is_spent()) break;
  }
  return waiting_.empty();
}

void Admission::drain_briefly() {
  constexpr std::chrono::microseconds slice{100};
  if (!waiting_.empty() && !drain(Budget::of(slice))) wake_();
}

bool Admission::pass_on(Request& request, const Facts& facts, Engine::Done& done, Time at,
                        const Decided& decided, Budget budget) {
  try {
    validate(request, state_);
  } catch (const InputError& error) {
    sequencer_.reject(error, std::move(done));
    return true;
  }
  if (!sequencer_.advance_for(request, at, budget)) return false;
  sequencer_.decide(std::move(request), facts, std::move(done), decided);
  return true;
}

}  // namespace partylog
