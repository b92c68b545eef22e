#pragma once

#include <map>
#include <string>
#include <tuple>

#include <boost/unordered/unordered_flat_set.hpp>

#include <partylog/replay/statistics.hpp>

#include "projections/index/layout.hpp"

namespace partylog {

/// Adds up the commits of a window, one by one or a segment of the index at a time.
class Counts {
 public:
  /// `blank` gives the intervals, and whether to estimate. `filter` has both of its times, and what
  /// happened outside them is left out.
  Counts(Statistics blank, Filter filter);

  void add(const Commit& commit);
  /// Only if it estimates. Returns false, and adds nothing, if the segment is partly within the
  /// window or does not divide into its intervals.
  bool add(const SegmentCounts& segment);

  /// The commits of the window, whether or not they were refusals.
  std::int64_t commits_seen() const { return commits_seen_; }
  Statistics result() const;

 private:
  struct Tally {
    std::vector<std::int64_t> by_interval;
    boost::unordered_flat_set<std::size_t> players{};
    Sketch sketch{};
  };
  /// Whether it is a refusal, its name and its cause.
  using Key = std::tuple<bool, std::string, std::string>;

  std::size_t interval_of(Time time) const;
  Tally& tally_of(bool is_refusal, std::string_view name, std::string_view cause);

  Statistics found_;
  Filter filter_;
  Time since_ = filter_.since.value_or(Time{});
  Time until_ = filter_.until.value_or(Time{});
  std::int64_t commits_seen_ = 0;
  std::map<Key, Tally, std::less<>> tallies_;
};

}  // namespace partylog
