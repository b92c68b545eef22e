#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <partylog/replay/past.hpp>

namespace partylog {

struct Outcome {
  std::vector<Event> events{};
  std::optional<Refusal> refusal{};
};

struct Divergence {
  /// For a timer that would have fired where none did, the commit that it would have come before.
  Position position{};
  Time at{};
  Request request{};
  Outcome recorded{};
  Outcome anew{};
};

struct DivergenceKind {
  /// Such as `accept: party_full -> ok` or `eviction avoided`.
  std::string name{};
  std::int64_t count{};
  Divergence first{};
};

struct Comparison {
  /// What the recorded commits lead to.
  Past past;
  std::int64_t decided{};
  /// Commits whose new outcome would need something that the log does not hold, such as the answer
  /// of a hook that was never asked.
  std::int64_t undecidable{};
  /// In the order in which they first occur.
  std::vector<DivergenceKind> kinds{};

  std::int64_t divergences() const;
};

/// Decides each recorded command again with this release's code, and with `changes` laid over the
/// rules of its time. Each is decided against the state that was recorded, so one divergence causes
/// no others. Under `changes`, a deadline that moves counts only if something would have ended
/// sooner or later. Throws `InputError`.
Comparison redecide(Log& log, const RuleChanges& changes = {}, const Moment& until = {},
                    const Progress& progress = {});

}  // namespace partylog
