#pragma once

#include <deque>
#include <functional>
#include <map>

#include "log/describe/events.hpp"
#include "projections/index/index.hpp"

namespace partylog {

/// The commits that have one mention. It reads backwards from where it is asked, only as far as the
/// answer lies, and keeps what it has read. Its calls throw `DamageError`.
class Mentions {
 public:
  using Test = std::function<bool(const Commit&)>;
  /// A test of nothing but the commit, so that its answers can be kept.
  using Kind = bool (*)(const Commit&);

  /// `log` and `index` must outlive it. The log's commits begin after `base`. It may leave out
  /// those that are not `among`.
  Mentions(Log& log, Index& index, Mention mention, Position base, Commits among = Commits::all)
      : log_(log), index_(index), mention_(std::move(mention)), base_(base), among_(among) {}

  /// The last one before `end` that passes `test`; null if there is none. It stays valid as long as
  /// this object. `end` must never decrease.
  const Commit* last_before(Position end, const Test& test);
  /// The same among the last thousand of one `kind`, from `since` on. So however often it is asked,
  /// the time that a call takes does not grow with the history.
  const Commit* last_of_kind(Kind kind, Position end, const Test& test, Time since = Time::min());

 private:
  const Commit* search(Kind kind, Position end, const Test& test, Time since, std::size_t most);
  /// Puts the next earlier ones in front of `commits_`, if there are any. False if none can be from
  /// `since` on.
  bool read_earlier(Time since);

  Log& log_;
  Index& index_;
  Mention mention_;
  Position base_;
  Commits among_;
  /// `commits_` has all of this span.
  std::optional<CommitRange> read_;
  /// The time at the start of `read_`, once that has been needed.
  std::optional<Time> reached_;
  std::deque<Commit> commits_;
  std::map<Kind, std::deque<const Commit*>> by_kind_;
};

/// A `Mentions::Kind`.
template <bool (*Test)(const Event&)>
bool has_event(const Commit& commit) {
  return std::ranges::any_of(commit.events, Test);
}

/// Calls `visit` with each commit within `span` that has `mention`, until it returns false.
void for_each_with(Log& log, Index& index, const Mention& mention, CommitRange span,
                   const std::function<bool(const Commit&)>& visit, Commits among = Commits::all);

}  // namespace partylog
