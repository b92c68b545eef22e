#pragma once

#include <span>

#include <partylog/log/commit.hpp>
#include <partylog/log/limits.hpp>

#include "engine/transient/alert_limiter.hpp"
#include "engine/transient/rate_limiter.hpp"
#include "engine/tuning.hpp"
#include "projections/state/state.hpp"

namespace partylog {

/// Keeps one player's clients from taking more than their share, as docs/rules.md describes. Each
/// `Duration` is how long the player has to wait, and is zero if they may go ahead.
class ClientLimits {
 public:
  /// `state` must outlive it.
  explicit ClientLimits(const State& state) : state_(state) {}

  /// Brings what `take_command` and `wait_to_write` will read into the processor's cache.
  void prefetch(const Request& request) const;

  /// Counts the command, if it may go ahead.
  Duration take_command(const Request& request, Time now);
  /// The same for a message to the player's party.
  Duration take_message(const PlayerId& player, Time now);
  /// The same for the alert that `events` would raise, if any. They are not folded yet.
  Duration take_alert(const PlayerId& actor, std::span<const Event> events, Time now);

  /// Whether the actor has written too much to the log.
  Duration wait_to_write(const Request& request, Time now) const;
  /// For each commit, once it is folded. `bytes` is the size of its stored form.
  void observe(const Commit& commit, std::size_t bytes);

  /// Whether the player has drawn too many answers, or too large ones.
  Duration wait_for_answer(const PlayerId& player, Time now) const;
  /// Counts an answer. `queries` is 0 for a command's, since `take_command` has counted that.
  void count_answer(const PlayerId& player, std::size_t queries, std::size_t bytes, Time now);

 private:
  using Key = RateLimiter::Key;

  /// The cost of `amount`, of which each unit of `client_rate` allows `per_second`.
  RateLimiter::Cost cost_of(std::size_t amount, std::size_t per_second = 1) const;
  void forgive_alerts(const Event& event, const Command& command);

  const State& state_;
  RateLimiter commands_{std::chrono::seconds{1}};
  RateLimiter messages_{std::chrono::seconds{1}};
  RateLimiter written_{limits::logged_bytes_burst};
  RateLimiter answers_{limits::answers_burst};
  AlertLimiter alerts_;
};

/// What an answer takes from a player's allowance of `limits::answers_burst`.
RateLimiter::Cost cost_of_answer(std::size_t queries, std::size_t bytes, int client_rate);

}  // namespace partylog
