#pragma once

#include <map>
#include <variant>

#include <boost/unordered/unordered_flat_map.hpp>

#include "engine/matching/pool.hpp"

namespace partylog {

/// The matcher works at multiples of this, so that entries which come together are matched
/// together.
inline constexpr Duration match_interval{100};

/// A match that is worth a wait is made only at multiples of this, which is still within a second.
inline constexpr Duration uneven_interval = 9 * match_interval;

/// The first such time from `time` on.
inline Time pass_from(Time time, Duration interval = match_interval) {
  const Duration past = (time.time_since_epoch() % interval + interval) % interval;
  return past == Duration{} ? time : time - past + interval;
}

/// How long an entry waits before the matcher first notes why.
inline constexpr std::chrono::seconds first_note_after{30};

/// What came of one step of the matcher, if anything.
using Finding = std::variant<std::monostate, Match, EntryWaited, FailQueue>;

/// The entries of all queues, and when each is next searched for: once a neighbour has come, as its
/// allowance widens, and to note what keeps it waiting. Within one pass, every open seat is offered
/// before any new match is made, and the oldest entry goes first. It knows nothing of the state, so
/// a fork can feed it too.
class Agenda {
 public:
  /// An entry whose queue has changed must be added again, or removed, before the next `step`.
  void set_rules(const Rules& rules) { rules_ = rules; }
  const Rules& rules() const { return rules_; }

  /// So that no single `add` has to move so many.
  void reserve(std::size_t entries) { waiting_.reserve(entries); }
  /// `now` is the time of a pass. Unless `rouses`, its neighbours are not searched for again.
  void add(Contender contender, Time now, bool rouses = true);
  void add(OpenMatch match, Time now);
  // These two do nothing if it is not there. `now` is the time of the next pass.
  void remove(EntryId entry, Time now);
  void remove(const std::string& match);

  /// Null if it is not there.
  const Contender* find(EntryId entry) const;

  Deadline next_due() const { return turns_.empty() ? Deadline{} : turns_.begin()->due; }
  /// Takes the next turn, at `now` or later. What it matches is removed, with any open match.
  Finding step(Time now);

 private:
  enum class Task : std::uint8_t { backfill, search };
  struct Turn {
    Time due{};
    Task task{};
    EntryId entry{};

    friend auto operator<=>(const Turn&, const Turn&) = default;
  };
  struct Home {
    Pool pool{};
    /// Whether a search has been bounded since the pool was last small.
    bool may_have_missed = false;
  };
  using Homes = std::map<PoolName, Home>;
  struct Waiting {
    Contender contender{};
    Homes::iterator home{};
    Turn turn{};
    Time note_at{};
    EntryWaited noted{};
  };

  const QueueRules& rules_of(const PoolName& pool) const { return rules_.queues.at(pool.queue); }
  static Task first_task_in(const Pool& pool) {
    return pool.has_open_matches() ? Task::backfill : Task::search;
  }
  void schedule(Waiting& waiting, Time due, Task task);
  void rouse(const std::vector<EntryId>& entries, Time now);
  void drop_if_empty(Homes::iterator home);
  Finding wait_on(Waiting& waiting, Time now);

  Rules rules_;
  Homes homes_;
  /// By queue.
  std::map<std::string, int> players_;
  boost::unordered_flat_map<EntryId, std::unique_ptr<Waiting>> waiting_;
  std::map<std::string, OpenMatch> open_;
  absl::btree_set<Turn> turns_;
};

}  // namespace partylog
