#pragma once

#include <functional>

#include <partylog/replay/history.hpp>
#include <partylog/replay/redecide.hpp>

namespace partylog {

struct ForkPlan {
  RuleChanges changes{};
  /// When the changes take effect; by default, where the log begins.
  std::optional<Time> from{};
  /// Its player, party and window choose which differences count. The fork stops at its `until`.
  Filter scope{};
};

struct Fork {
  /// Both as they were at the end.
  Past recorded;
  View forked;
  /// The requests in scope, and those of them that have lost their meaning.
  std::int64_t requests{};
  std::int64_t meaningless{};
  /// Those that needed a hook's answer that was never asked for, and were let through.
  std::int64_t guessed{};
  std::vector<DivergenceKind> kinds{};
};

/// Whether the request was about something that is not in the fork, so that it was not run. That
/// is kept as the reason `invalid`, which no decision gives.
inline bool has_lost_meaning(const Divergence& difference) {
  return difference.anew.refusal == Refusal{Reason::invalid};
}

/// Runs the recorded requests again under other rules, on the state that those lead to. `visit`
/// sees each difference in scope, in order. Throws `InputError`.
Fork fork_log(Log& log, const ForkPlan& plan, const Progress& progress = {},
              const std::function<void(const Divergence&)>& visit = {});

}  // namespace partylog
