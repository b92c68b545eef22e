#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <partylog/replay/past.hpp>

namespace partylog {

/// Without `changes` it asks for a check: each commit is decided against the state that was
/// recorded, so one divergence causes no others. With them it asks for a fork: the recorded
/// requests run on the state that the new rules lead to, with that state's own timers.
struct RedecideQuestion {
  /// Laid over the rules of each time.
  RuleChanges changes{};
  /// When to begin, and so when the changes take effect. By default, where the log begins.
  std::optional<Time> from{};
  /// These four narrow what is counted, as in a `Filter`. Nothing is run after `until`.
  std::optional<PlayerId> player{};
  std::optional<PartyId> party{};
  std::optional<Time> since{};
  std::optional<Time> until{};
  /// Where the log is taken to end.
  Moment end{};
};

struct Outcome {
  std::vector<Event> events{};
  std::optional<Refusal> refusal{};
  /// English that is safe on a terminal. The wording may change between releases.
  std::string text{};
};

struct Divergence {
  /// For a timer that fired only in a fork, the first commit from that time on.
  Position position{};
  Time at{};
  Request request{};
  Outcome recorded{};
  Outcome anew{};
  /// The request was about something that is not in the fork, and so was not run.
  bool has_lost_meaning = false;
  /// For an entry that was matched again, how its match differs: `sooner`, `later`, `with others`,
  /// `only in the fork` or `only in the log`. Its outcomes then have only their texts.
  std::string rematched{};
};

struct DivergenceKind {
  /// Such as `accept: party_full -> ok` or `grace timer: only in the log`.
  std::string name{};
  std::int64_t count{};
  Divergence first{};
};

/// The question's party, or its player's, at the end.
struct Endings {
  struct Ending {
    std::optional<Party> party{};
    /// As an outcome's.
    std::string text{};
  };

  Ending recorded{};
  Ending anew{};
};

/// What came of the entries of one queue. A wait lasts until the first match that is offered.
struct Matchmaking {
  std::int64_t matched{};
  Duration median_wait{};
  /// Nine in ten waited no longer.
  Duration p90_wait{};
  /// Means over the new matches: of the gap between their lowest and highest entry, and of that
  /// between their weakest and strongest team.
  double rating_gap{};
  double team_gap{};
};

struct QueueComparison {
  std::string queue{};
  std::int64_t entries{};
  Matchmaking recorded{};
  Matchmaking anew{};
};

struct Comparison {
  /// What the recorded commits lead to.
  View recorded;
  /// What the fork leads to; empty after a check.
  std::optional<View> forked{};

  // Each commit that was decided again is counted in one of these three.
  std::int64_t decided{};
  /// Their outcome needs something that the log does not hold. A check passes over them. A fork
  /// takes a hook that was never asked to allow them, and heartbeats and rate limits as recorded.
  std::int64_t undecidable{};
  /// They have lost their meaning.
  std::int64_t meaningless{};
  /// Those of all three that are no timers.
  std::int64_t requests{};
  /// Those of the undecidable that need a hook's answer.
  std::int64_t guessed{};

  /// In the order in which they first occur.
  std::vector<DivergenceKind> kinds{};
  /// Every divergence in order, if the question is narrowed.
  std::optional<std::vector<Divergence>> differences{};
  /// Only for a fork that is narrowed to a player or a party.
  std::optional<Endings> endings{};
  /// Such a fork runs only the players who can reach its subject, and then its two states have
  /// only those. This is their number; empty if the whole game was run.
  std::optional<std::int64_t> reach{};
  /// Why a narrowed question met no commit.
  std::vector<std::string> notes{};
  /// For each queue whose rules the fork changes. Its recorded entries are matched again, apart
  /// from the rest of the fork, which keeps the recorded matches.
  std::vector<QueueComparison> queues{};

  std::int64_t divergences() const;
};

/// Decides the recorded commands again with this release's code. In a fork, a changed id or
/// deadline is a divergence only once it changes an outcome. Throws `InputError`, and
/// `CutShort<Comparison>`.
Comparison redecide(Log& log, const RedecideQuestion& question = {},
                    const TimeZone& zone = TimeZone::local(), const Progress& progress = {});

/// As `partylog replay --json` prints it, with `--check` or `--set`.
std::string to_json(const Comparison& comparison);

}  // namespace partylog
