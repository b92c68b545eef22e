#pragma once

#include <memory>
#include <optional>

#include <partylog/log/errors.hpp>

#include "projections/state/state.hpp"

namespace partylog {

/// Every handoff in a sandbox has this token.
inline constexpr std::string_view sandbox_token = "token";
/// The hash of a code for which none was recorded. It can also be typed.
std::string sandbox_code(CodeId id);

/// What is wrong with a state that is in no log: the message without its position.
std::string_view fault_in(const DamageError& error);

/// Whether the engine issues a command by itself, and yet it is decided as a player's is.
bool is_decided_for_engine(const Command& command);
/// Whether a command is the log's own bookkeeping, which is not run again.
bool is_bookkeeping(const Command& command);

/// `with_changes`, which also throws `InputError` for the rules that shape a whole log.
Rules rules_for_rerun(const Rules& rules, const RuleChanges& changes);
/// `changes` without those to a queue that `rules` do not have yet.
RuleChanges changes_for(const Rules& rules, const RuleChanges& changes);
/// If `request` sets a rule that `changes` has, it sets that value instead. A queue that it adds
/// gets its changes too.
void hold_rules(Request& request, const RuleChanges& changes);

/// Runs recorded requests again, on a state that need not be the recorded one, and fires that
/// state's own timers between them. A party, invite, code, entry or ticket gets the id that it had
/// in the recorded outcome. Its calls throw `InputError` if the state cannot take an outcome.
class Sandbox {
 public:
  /// What has no recorded id gets one after `spare`.
  Sandbox(std::shared_ptr<State> state, LastIds spare) : state_(std::move(state)), spare_(spare) {}

  const std::shared_ptr<State>& state() const { return state_; }
  void replace_state(std::shared_ptr<State> state) { state_ = std::move(state); }

  /// Fires the next timer that has to come before `recorded`; empty if there is none.
  std::optional<Commit> fire_before(const Commit& recorded);

  /// Decides the request with its recorded time and facts, once `fire_before` has no more. A timer
  /// that is not due leads to no events.
  Commit run(const Commit& recorded);

  /// Folds in the recorded outcome, without deciding.
  void accept(Commit recorded);

  /// How many decisions have needed an answer that was not recorded.
  std::int64_t guesses() const { return guesses_; }

 private:
  bool is_due(const Timeout& timeout, Time at) const;
  /// Sets `last` so that the next ids are those that `recorded` made, where those are free.
  void carry_ids(const Commit& recorded);
  void fold(Commit& commit);

  std::shared_ptr<State> state_;
  LastIds spare_;
  std::int64_t guesses_ = 0;
};

}  // namespace partylog
