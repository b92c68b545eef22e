#include "engine/sequencer.hpp"

#include <partylog/log/errors.hpp>
#include <partylog/log/log.hpp>

#include "engine/join_code.hpp"
#include "projections/evolve.hpp"
#include "projections/invariants.hpp"

namespace partylog {
namespace {

void name_what_was_made(Result& result, const Made& made) {
  result.invite = made.invite;
  result.code_id = made.code_id;
  result.entry = made.entry;
  result.ticket = made.ticket;
}

/// Gives a request the one form in which it is decided and stored.
void normalise(Request& request) {
  std::visit(
      [&]<class Kind>(Kind& command) {
        if constexpr (std::is_same_v<Kind, Join>) {
          command = {hash_join_code(command.code), hash_source(command.source)};
        } else if constexpr (std::is_same_v<Kind, Accept> || std::is_same_v<Kind, Decline>) {
          if (!command.party) command.party = request.party;
          request.party.reset();
        } else if constexpr (std::is_same_v<Kind, ForceDisband>) {
          request.party.reset();
        }
      },
      request.command);
}

}  // namespace

Sequencer::Sequencer(State& state, Generation generation, const Options& options, Guard& guard)
    : state_(state), generation_(generation), now_(state.time), oracle_(state, options, guard) {}

Commit Sequencer::start(const Rules& rules, Time at) {
  Started started;
  const Hash random = oracle_.random();
  std::copy_n(random.begin(), started.log.size(), started.log.begin());
  now_ = at;
  has_started_ = true;
  return record({.command = Init{}}, {.events = {{started}, {RulesChanged{rules}}}}, at);
}

void Sequencer::reach(Time at) {
  now_ = std::max(now_, at);
  if (!std::exchange(has_started_, true)) heartbeats_.restart(state_, now_);
}

const Timer* Sequencer::earliest_timer() const {
  const Timer* logged = state_.timers.empty() ? nullptr : &*state_.timers.begin();
  const Timer* heartbeat = heartbeats_.earliest();
  return logged == nullptr || (heartbeat != nullptr && *heartbeat < *logged) ? heartbeat : logged;
}

Deadline Sequencer::next_deadline() const {
  const Timer* timer = earliest_timer();
  const Deadline counts = cap_.next_deadline();
  return timer == nullptr || (counts && *counts < timer->due) ? counts : timer->due;
}

bool Sequencer::is_due_by(Time at) const {
  const Deadline next = next_deadline();
  return next && *next <= std::max(at, now_);
}

Commit Sequencer::fire() {
  const Time due = next_deadline().value_or(now_);
  const Time at = std::max(due, state_.time);
  const Timer* timer = earliest_timer();
  if (timer == nullptr || timer->due != due) return record_counts(at);
  Request request{.command = timer->command()};
  Decision decision = decide(state_, state_.rules, request, at, oracle_);
  return record(std::move(request), std::move(decision), at);
}

std::optional<Commit> Sequencer::run(Request request, const Facts& given, Result& result) {
  normalise(request);
  oracle_.attend(request, given, now_);
  Decision decision = decide(state_, state_.rules, request, now_, oracle_);
  if (const Receipt* receipt = decision.repeats) {
    result = {.position = receipt->position,
              .at = receipt->at,
              .repeated = true,
              .party = receipt->party};
    name_what_was_made(result, receipt->made);
    return std::nullopt;
  }
  result.at = now_;
  result.refusal = decision.refusal;
  if (!decision.refusal && std::holds_alternative<Heartbeat>(request.command)) {
    heartbeats_.beat(request.actor, state_.rules, now_);
  }
  if (!is_worth_recording(request, decision)) return std::nullopt;

  Commit commit = record(std::move(request), std::move(decision), now_);
  result.position = commit.position;
  result.code = oracle_.take_code();
  name_what_was_made(result, made_by(commit));
  return commit;
}

std::optional<Commit> Sequencer::flush_counts() {
  if (!cap_.next_deadline()) return std::nullopt;
  return record_counts(state_.time);
}

bool Sequencer::is_worth_recording(const Request& request, const Decision& decision) {
  if (!decision.events.empty()) return true;
  if (decision.refusal) return cap_.admit(request.actor, decision.refusal->reason, now_);
  return !std::holds_alternative<Heartbeat>(request.command) &&
         !std::holds_alternative<Tick>(request.command);
}

Commit Sequencer::record(Request request, Decision decision, Time at) {
  Commit commit{.position = state_.position + 1,
                .at = at,
                .generation = generation_,
                .request = std::move(request),
                .facts = std::move(decision.facts),
                .events = std::move(decision.events),
                .refusal = decision.refusal};
  if (!std::exchange(has_written_, true)) commit.program = release();
  const Duration window = state_.rules.request_window;
  if (!commit.refusal && !commit.request.request_id.empty() && window > Duration::zero()) {
    commit.retry_until = at + window;
  }
  if (std::exchange(is_folding_, true))
    throw StoreError("an earlier command failed halfway; reopen the log");
  evolve(state_, commit);
  check_invariants(state_, commit);
  is_folding_ = false;
  heartbeats_.observe(commit, state_);
  return commit;
}

Commit Sequencer::record_counts(Time at) {
  return record({.command = CountRefusals{}}, {.events = {{cap_.take_next()}}}, at);
}

}  // namespace partylog
