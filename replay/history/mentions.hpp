#pragma once

#include <deque>
#include <functional>
#include <map>

#include "log/describe/events.hpp"
#include "replay/past/commit_cache.hpp"

namespace partylog {

/// The commits that have one mention. It reads backwards from where it is asked, only as far as the
/// answer lies, and keeps what it has read. Its calls throw `DamageError`.
class Mentions {
 public:
  using Test = std::function<bool(const Commit&)>;
  /// A test of nothing but the commit, so that its answers can be kept.
  using Kind = bool (*)(const Commit&);

  /// `source` must outlive it. It leaves out those that are not `among`.
  Mentions(CommitCache& source, Mention mention, Commits among = Commits::all)
      : source_(source), mention_(std::move(mention)), among_(among) {}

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

  CommitCache& source_;
  Mention mention_;
  Commits among_;
  /// `commits_` has all of this span.
  std::optional<CommitRange> read_;
  /// The time at the start of `read_`, once that has been needed.
  std::optional<Time> reached_;
  std::deque<std::shared_ptr<const Commit>> commits_;
  std::map<Kind, std::deque<const Commit*>> by_kind_;
};

/// A `Mentions::Kind`.
template <bool (*Test)(const Event&)>
bool has_event(const Commit& commit) {
  return std::ranges::any_of(commit.events, Test);
}

}  // namespace partylog
