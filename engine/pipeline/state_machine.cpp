#include "engine/pipeline/state_machine.hpp"

#include <partylog/log/errors.hpp>
#include <partylog/log/log.hpp>

#include "engine/join_code.hpp"
#include "engine/results.hpp"
#include "log/describe/describe.hpp"
#include "projections/state/evolve.hpp"
#include "projections/state/invariants.hpp"
#include "projections/state/target.hpp"

namespace partylog {

StateMachine::StateMachine(State& state, Receipts& receipts, Generation generation,
                           const Options& options, CallbackGuard& guard)
    : state_(state),
      receipts_(receipts),
      generation_(generation),
      now_(state.time),
      oracle_(state, receipts, options, guard, limits_),
      matcher_(state, options.match_by_settings) {}

void StateMachine::start(const Rules& rules, Time at, Commit& commit) {
  const Started started{oracle_.begin_log()};
  now_ = at;
  has_started_ = true;
  commit.request = {.command = Init{}};
  record(commit, {.events = {{started}, {RulesChanged{rules}}}}, at);
}

void StateMachine::advance_to(Time at) {
  now_ = std::max(now_, at);
  if (!std::exchange(has_started_, true)) heartbeats_.restart(state_, now_);
}

std::optional<Timer> StateMachine::earliest_timer() const {
  std::optional<Timer> logged = state_.timers.earliest();
  const Timer* heartbeat = heartbeats_.earliest();
  return heartbeat != nullptr && (!logged || *heartbeat < *logged) ? *heartbeat : logged;
}

Deadline StateMachine::next_deadline() const { return earlier(next_timer(), matcher_.next_due()); }

Deadline StateMachine::next_timer() const {
  const Timer* heartbeat = heartbeats_.earliest();
  return earlier(earlier(state_.timers.next_due(), cap_.next_deadline()),
                 heartbeat != nullptr ? heartbeat->due : Deadline{});
}

bool StateMachine::is_due_by(Time at) const {
  const Deadline next = next_deadline();
  return next && *next <= std::max(at, now_);
}

bool StateMachine::is_matchers_turn() const {
  return matcher_.next_due() && *matcher_.next_due() < next_timer().value_or(Time::max());
}

bool StateMachine::match(Commit& commit) {
  const Time at = std::max(matcher_.next_due().value_or(now_), state_.time);
  Finding finding = matcher_.step(at);
  if (std::holds_alternative<std::monostate>(finding)) return false;
  commit.request = {.origin = std::string{matcher_origin}};
  if (auto* waited = std::get_if<EntryWaited>(&finding)) {
    const Entry& entry = *state_.entries.find(waited->entry);
    const Party* party = entry.party ? state_.parties.find(*entry.party) : nullptr;
    waited->players = players_of(entry);
    commit.request.command = NoteWait{};
    record(commit,
           {.events = {{std::move(*waited), entry.party,
                        party != nullptr ? std::optional{party->version} : std::nullopt}}},
           at);
    return true;
  }
  if (auto* match = std::get_if<Match>(&finding)) {
    constexpr std::size_t id_bytes = 12;
    if (match->match.empty()) {
      const Hash bits = oracle_.random();
      match->match = to_hex(std::span{bits}.first(id_bytes));
    }
    commit.request.command = std::move(*match);
  } else {
    commit.request.command = std::get<FailQueue>(std::move(finding));
  }
  record(commit,
         decide(state_, state_.rules, commit.request, at, oracle_, std::move(commit.events)), at);
  return true;
}

void StateMachine::fire(Commit& commit) {
  const Time due = next_timer().value_or(now_);
  const Time at = std::max(due, state_.time);
  const std::optional<Timer> timer = earliest_timer();
  if (!timer || timer->due != due) {
    record_counts(commit, at);
    return;
  }
  commit.request = {.command = timer->command()};
  record(commit,
         decide(state_, state_.rules, commit.request, at, oracle_, std::move(commit.events)), at);
}

bool StateMachine::run(Commit& commit, const Facts& given, Result& result) {
  Request& request = commit.request;
  normalise(request);
  if (auto* join = std::get_if<Join>(&request.command)) {
    // The first try may have used up a code whose hash was unkeyed.
    const bool is_retry =
        !request.request_id.empty() &&
        receipts_.use_by(request, Receipts::Key{request}, now_) == RequestIdUse::retry;
    if (!is_retry) key_hashes(*join, state_, oracle_.hash_key());
  }
  // With the state's own copies of the ids, comparing two is comparing pointers.
  for_each_of<PlayerId>(request, [&](PlayerId& id) {
    if (const Player* player = state_.players.find(id)) id = player->id;
  });
  oracle_.begin_request(request, given, now_);
  Decision decision =
      decide(state_, state_.rules, request, now_, oracle_, std::move(commit.events));
  if (decision.is_retry) {
    result = first_result_in(receipts_, request.actor, request.request_id, now_).value();
    return false;
  }
  oracle_.explain(decision);
  if (request.client && !decision.refusal) refuse_pestering(request, decision, result);
  result.at = now_;
  result.refusal = decision.refusal;
  if (!decision.refusal && std::holds_alternative<Heartbeat>(request.command)) {
    heartbeats_.beat(request.actor, state_, now_);
  }
  if (!is_worth_recording(request, decision)) return false;

  record(commit, std::move(decision), now_);
  result.position = commit.position;
  if (!commit.facts.code_hash.empty()) result.code = oracle_.take_code();
  name_what_was_made(result, made_by(commit));
  return true;
}

bool StateMachine::redact(Commit& commit, const Holder& holder, const PersonalText& personal) {
  Decision decision = decide_redaction(state_, holder, personal, now_, oracle_);
  if (decision.events.empty()) return false;
  commit.request = {.command = Redact{}};
  record(commit, std::move(decision), now_);
  return true;
}

bool StateMachine::flush_counts(Commit& commit) {
  if (!cap_.next_deadline()) return false;
  record_counts(commit, state_.time);
  return true;
}

/// Only the events show whom a command alerts. The refusal is that of any throttled command, so the
/// commit decides the same again.
void StateMachine::refuse_pestering(const Request& request, Decision& decision, Result& result) {
  const Duration wait = limits_.take_alert(request.actor, decision.events, now_);
  if (wait == Duration::zero()) return;
  decision = {.refusal = Refusal{Reason::rate_limited, wait},
              .facts = {.throttled = wait, .exceeded = ClientLimit::alerts}};
  result.message = "You have asked too often without a yes. Try again later.";
}

bool StateMachine::is_worth_recording(const Request& request, const Decision& decision) {
  if (!decision.events.empty()) return true;
  if (decision.refusal) return cap_.admit(request, decision.refusal->reason, now_);
  return !std::holds_alternative<Heartbeat>(request.command) &&
         !std::holds_alternative<Tick>(request.command);
}

void StateMachine::record(Commit& commit, Decision&& decision, Time at) {
  const Duration window = state_.rules.request_window;
  const bool may_be_retried =
      !decision.refusal && !commit.request.request_id.empty() && window > Duration::zero();
  commit.position = state_.position + 1;
  commit.at = at;
  commit.generation = generation_;
  commit.release.clear();
  if (!std::exchange(has_written_, true)) commit.release = release();
  commit.facts = std::move(decision.facts);
  commit.events = std::move(decision.events);
  commit.refusal = decision.refusal;
  commit.party.reset();
  // Only a log without a key shows that its codes have to be dropped, so the key comes after them.
  const bool brings_key = state_.hash_key.empty() && !is_command<DropCode>(commit.request.command);
  commit.hash_key = brings_key ? oracle_.hash_key() : Secret{};
  commit.retry_until = may_be_retried ? Deadline{at + window} : std::nullopt;
  commit.format = format_version;
  if (commit.refusal) commit.party = Target{state_, commit.request}.party_id();

  if (std::exchange(is_folding_, true))
    throw StoreError("an earlier command failed halfway; reopen the log");
  evolve(state_, commit);
  check_invariants(state_, commit);
  receipts_.observe(commit, oracle_.key());
  is_folding_ = false;
  heartbeats_.observe(commit, state_);
  matcher_.observe(commit);
}

void StateMachine::record_counts(Commit& commit, Time at) {
  commit.request = {.command = CountRefusals{}};
  record(commit, {.events = {{cap_.take_next()}}}, at);
}

}  // namespace partylog
