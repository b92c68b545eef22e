#pragma once

#include <partylog/engine/result.hpp>

#include "engine/decide/redaction.hpp"
#include "engine/matching/matcher.hpp"
#include "engine/pipeline/live_oracle.hpp"
#include "engine/transient/heartbeats.hpp"
#include "engine/transient/refusal_cap.hpp"

namespace partylog {

inline Deadline earlier(Deadline one, Deadline other) {
  return !one || (other && other < one) ? other : one;
}

/// Turns requests and the passing of time into commits, and folds each into the state. It does no
/// I/O: the caller must store the commits, in order. Each call overwrites a `Commit` that the
/// caller supplies, so that its memory is reused.
class StateMachine {
 public:
  /// The references must outlive the state machine.
  StateMachine(State& state, Receipts& receipts, Generation generation, const Options& options,
               CallbackGuard& guard);

  /// The first commit of a new log.
  void start(const Rules& rules, Time at, Commit& commit);

  /// Moves the time on to `at`, or leaves it if it is later already.
  void advance_to(Time at);
  Time now() const { return now_; }
  /// Whether `advance_to` has been called. Heartbeats are timed from its first call.
  bool has_started() const { return has_started_; }

  Deadline next_deadline() const;
  /// Whether a timer or the matcher is due by the later of `at` and `now()`.
  bool is_due_by(Time at) const;
  /// Whether the matcher is due before any timer.
  bool is_matchers_turn() const;
  /// Fires the earliest timer, which must be due.
  void fire(Commit& commit);
  /// Takes one step of the matcher, which must be due. False if there is nothing to record.
  bool match(Commit& commit);

  /// Runs `commit.request`, which must be valid, at `now()`. `result` must be blank, and is filled
  /// in except for its events and, unless it is a retry, its party. False if there is nothing to
  /// record.
  bool run(Commit& commit, const Facts& given, Result& result);
  const Receipts& receipts() const { return receipts_; }
  Heartbeats& heartbeats() { return heartbeats_; }
  ClientLimits& client_limits() { return limits_; }

  /// Takes what is `personal` out of one record. False if there was nothing.
  bool redact(Commit& commit, const Holder& holder, const PersonalText& personal);

  /// Records one actor's counted refusals without waiting for their window to end. False if there
  /// are none.
  bool flush_counts(Commit& commit);

 private:
  Deadline next_timer() const;
  std::optional<Timer> earliest_timer() const;
  void refuse_pestering(const Request& request, Decision& decision, Result& result);
  bool is_worth_recording(const Request& request, const Decision& decision);
  void record(Commit& commit, Decision&& decision, Time at);
  void record_counts(Commit& commit, Time at);

  State& state_;
  Receipts& receipts_;
  Generation generation_;
  bool has_written_ = false;
  bool has_started_ = false;
  /// Stays set if a commit fails to fold in, so that nothing is ever built on that state.
  bool is_folding_ = false;
  Time now_;
  ClientLimits limits_{state_};
  LiveOracle oracle_;
  Heartbeats heartbeats_;
  RefusalCap cap_;
  Matcher matcher_;
};

}  // namespace partylog
