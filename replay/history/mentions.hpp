#pragma once

#include <deque>
#include <functional>

#include "projections/index/index.hpp"

namespace partylog {

/// The commits that have one mention. It reads backwards from where it is asked, only as far as the
/// answer lies, and keeps what it has read. Its calls throw `DamageError`.
class Mentions {
 public:
  using Test = std::function<bool(const Commit&)>;

  /// `log` and `index` must outlive it. The log's commits begin after `base`.
  Mentions(Log& log, Index& index, Mention mention, Position base)
      : log_(log), index_(index), mention_(std::move(mention)), base_(base) {}

  /// The last one before `end` that passes `test`; null if there is none from `since` on. It stays
  /// valid as long as this object. `end` must never decrease.
  const Commit* last_before(Position end, const Test& test, Time since = Time::min());

 private:
  /// Puts the next earlier ones in front of `commits_`, if there are any. False at the base.
  bool read_earlier();

  Log& log_;
  Index& index_;
  Mention mention_;
  Position base_;
  /// `commits_` has all of this span.
  std::optional<CommitRange> read_;
  std::deque<Commit> commits_;
};

/// Calls `visit` with each commit within `span` that has `mention`, until it returns false.
void for_each_with(Log& log, Index& index, const Mention& mention, CommitRange span,
                   const std::function<bool(const Commit&)>& visit);

}  // namespace partylog
