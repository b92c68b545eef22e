#pragma once

#include <map>
#include <vector>

#include <partylog/replay/redecide.hpp>

#include "engine/matching/agenda.hpp"

namespace partylog {

/// Matches the recorded entries of the queues that a fork changes, under the fork's rules.
///
/// Each entry comes when it did, with the players that it has in the fork. It goes when it was
/// cancelled or its players queued again. One that the log has matched waits on until it would have
/// expired. Every match is confirmed, and none is backfilled, since the log cannot say what the
/// players of another match would have done.
class Rematching {
 public:
  /// `question` must outlive it.
  explicit Rematching(const RedecideQuestion& question) : question_(question) {}

  /// Call with each commit in turn. `state` is from just before it.
  void before(const Commit& commit, const State& state);

  /// Call first, with what the fork has made of `recorded`. `forked` is from just after that.
  void note_fork(const Commit& recorded, const Commit& again, const State& forked);

  struct Conclusion {
    std::vector<QueueComparison> queues;
    /// For each entry in the question's scope that has fared otherwise, oldest first.
    std::vector<Divergence> divergences;
  };
  /// `state` is from after the last commit. Throws `InputError` if the log never had a queue that
  /// the question changes.
  Conclusion conclude(const State& state) &&;

 private:
  struct Fate {
    Duration wait{};
    /// Entries of one match, in the log or in the fork, have the same sum of its entries' hashes.
    std::size_t company{};
  };
  struct Known {
    Position position{};
    Entry entry{};
    double rating{};
    bool is_in_scope = false;
    std::optional<Fate> recorded{};
    std::optional<Fate> anew{};
  };
  struct Tally {
    std::vector<Duration> waits{};
    std::int64_t matches = 0;
    double rating_gaps = 0;
    double team_gaps = 0;

    Matchmaking summary() &&;
  };
  struct Tallies {
    std::int64_t entries = 0;
    Tally recorded{};
    Tally anew{};
  };

  /// Takes up what the last commit has changed, and runs the passes up to `time`.
  void catch_up(const State& state, Time time);
  void adopt_rules(const State& state);
  void take_up(EntryId id, const State& state);
  void note_events(const Commit& commit, const State& state);
  void withdraw(EntryId id);
  void count(const Match& match, Time at, bool is_new, std::optional<Fate> Known::* fate,
             Tally Tallies::* tally);
  static std::optional<Divergence> divergence_of(const Known& known);

  const RedecideQuestion& question_;
  Agenda agenda_;
  std::map<std::string, Tallies> queues_;
  std::map<EntryId, Known> entries_;
  /// The entries that have other players in the fork. Empty if their queue does not take those.
  std::map<EntryId, std::optional<Contender>> regrouped_;
  std::map<PlayerId, EntryId> last_entry_;
  /// The entries that the log has matched and the fork has not, by when they expire.
  std::set<std::pair<Time, EntryId>> expiries_;
  bool has_new_rules_ = true;
  std::vector<EntryId> stale_;
  /// The first pass after the last commit.
  Time pass_{};
};

}  // namespace partylog
