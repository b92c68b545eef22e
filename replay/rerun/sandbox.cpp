#include "replay/rerun/sandbox.hpp"

#include <partylog/engine/configuration.hpp>

#include "engine/config/rule_text.hpp"
#include "log/text/text.hpp"
#include "projections/state/describe.hpp"
#include "projections/state/evolve.hpp"
#include "projections/state/invariants.hpp"
#include "replay/narration/wording.hpp"
#include "replay/rerun/recorded_oracle.hpp"

namespace partylog {
namespace {

bool is_free(const auto& table, Counter auto id) {
  return number(id) > 0 && table.find(id) == nullptr;
}

}  // namespace

std::string sandbox_code(CodeId id) { return fmt::format("code-{}", id); }

std::string_view fault_in(const DamageError& error) {
  const std::string_view message = error.what();
  return message.substr(message.find(": ") + 2);
}

bool is_decided_for_engine(const Command& command) {
  return is_command<Timeout, Evict, DropCode>(command);
}

bool is_bookkeeping(const Command& command) {
  return is_command<Erase>(command) ||
         (sender_of(command) == Sender::engine && !is_decided_for_engine(command));
}

Rules rules_for_rerun(const Rules& rules, const RuleChanges& changes) {
  const Rules changed = with_changes(rules, changes);
  if (changed.forms_on == rules.forms_on && changed.require_connection == rules.require_connection)
    return changed;
  throw InputError(
      "forms_on and require_connection shape the whole log, so they cannot be changed in a replay");
}

RuleChanges changes_for(const Rules& rules, const RuleChanges& changes) {
  RuleChanges kept = changes;
  std::erase_if(kept, [&](const auto& change) {
    const std::string queue = queue_of_rule(change.first);
    return !queue.empty() && !rules.queues.contains(queue);
  });
  return kept;
}

void hold_rules(Request& request, const RuleChanges& changes) {
  auto* set = std::get_if<SetRules>(&request.command);
  if (set == nullptr) return;
  for (const auto& [rule, value] : RuleChanges{set->rules}) {
    const bool sizes_a_queue = lower_case(rule).ends_with(".team_size");
    for (const auto& [held, held_value] : changes) {
      if (lower_case(trimmed(held)) == lower_case(trimmed(rule))) {
        set->rules[rule] = held_value;
      } else if (sizes_a_queue && queue_of_rule(held) == queue_of_rule(rule)) {
        set->rules[held] = held_value;
      }
    }
  }
}

std::optional<Commit> Sandbox::fire_before(const Commit& recorded) {
  const std::optional<Timer> next = state_->timers.earliest();
  // A restart runs before the timers that came due while the host was down.
  if (!next || next->due > recorded.at || std::holds_alternative<Resume>(recorded.request.command))
    return std::nullopt;
  const Time at = std::max(next->due, state_->time);
  // Among the timers of one moment, the recorded order holds.
  const auto* timeout = std::get_if<Timeout>(&recorded.request.command);
  if (timeout != nullptr && at == recorded.at) return std::nullopt;
  return run({.at = at, .request = {.command = next->command()}});
}

Commit Sandbox::run(const Commit& recorded) {
  Commit commit{.at = recorded.at,
                .request = recorded.request,
                .facts = recorded.facts,
                .format = recorded.format};
  const auto* timeout = std::get_if<Timeout>(&commit.request.command);
  if (timeout != nullptr && !is_due(*timeout, commit.at)) return commit;

  carry_ids(recorded);
  if (commit.facts.code_hash.empty() || state_->codes_by_hash.contains(commit.facts.code_hash))
    commit.facts.code_hash = sandbox_code(state_->last.code + 1);
  commit.refusal = recorded.refusal;
  RecordedOracle oracle{commit};
  Decision decision = decide(*state_, state_->rules, commit.request, commit.at, oracle);
  guesses_ += oracle.has_guessed() ? 1 : 0;
  commit.events = std::move(decision.events);
  commit.refusal = decision.refusal;
  fold(commit);
  return commit;
}

void Sandbox::accept(Commit recorded) {
  carry_ids(recorded);
  fold(recorded);
}

bool Sandbox::is_due(const Timeout& timeout, Time at) const {
  // Heartbeats are not recorded, so a missed one is taken on trust.
  if (timeout.timer == TimerKind::heartbeat) return state_->rules.heartbeat_timeout != never;
  const Deadline due = state_->deadline(timeout);
  return due && *due <= at;
}

void Sandbox::carry_ids(const Commit& recorded) {
  State& state = *state_;
  state.last = spare_;
  const Party* party = state.player(recorded.request.actor).party;
  for (const Event& event : recorded.events) {
    if (event.as<Created>() != nullptr && event.party && is_free(state.parties, *event.party))
      state.last.party = *event.party - 1;
    if (const auto* sent = event.as<Invited>();
        sent != nullptr && !sent->repeat && is_free(state.invites, sent->invite))
      state.last.invite = sent->invite - 1;
    if (const auto* code = event.as<CodeCreated>();
        code != nullptr && is_free(state.codes, code->code_id))
      state.last.code = code->code_id - 1;
    const auto* queued = event.as<Queued>();
    if (queued == nullptr) continue;
    if (is_free(state.entries, queued->entry)) state.last.entry = queued->entry - 1;
    const auto is_unused = [&](const TicketHolder& held) {
      return is_free(state.tickets, held.ticket);
    };
    if (queued->tickets.size() == (party != nullptr ? party->members.size() : 1) &&
        std::ranges::all_of(queued->tickets, is_unused))
      state.last.ticket = queued->tickets.front().ticket - 1;
  }
}

void Sandbox::fold(Commit& commit) {
  State& state = *state_;
  commit.position = state.position + 1;
  commit.generation = state.generation;
  commit.retry_until.reset();
  for_each_of<Handoff>(commit.events, [](Handoff& handoff) { handoff.token = sandbox_token; });
  try {
    evolve(state, commit);
    check_invariants(state, commit);
  } catch (const DamageError& error) {
    throw InputError(fmt::format("the state cannot take this {}: {}",
                                 name_of(commit.request.command), fault_in(error)));
  }
  for_each_field(spare_, [&]<class Id>(std::string_view /*name*/, Id& spare) {
    for_each_of<Id>(state.last, [&](Id last) { spare = std::max(spare, last); });
  });
}

}  // namespace partylog
