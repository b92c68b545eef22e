#pragma once

#include <map>
#include <memory>
#include <optional>

#include <boost/unordered/unordered_flat_set.hpp>

#include "projections/index/segment.hpp"

namespace partylog {

/// Compares a log's index with its commits. Its calls throw `StoreError` if the store fails.
class IndexCheck {
 public:
  /// `log` must outlive it, and begins after `base`.
  IndexCheck(Log& log, Position base);

  /// Takes each commit in order.
  void add(const Commit& commit);

  /// Whether there is an index that is damaged or of another log, and so is not used.
  bool is_unusable() const { return is_unusable_; }
  /// Where an index that is in use first says something else than the commits.
  std::optional<Position> first_difference() const { return first_difference_; }

 private:
  void check_segment(const SegmentBuilder& segment);
  void check_era(std::int64_t era);
  /// Reads through `read`, and stops checking if the index is damaged.
  void attempt(const auto& read);
  /// Whether the writer has trimmed or removed the index, which explains any difference.
  bool has_changed();

  Log& log_;
  std::optional<StoreNumber> number_;
  std::unique_ptr<SortedStore> store_;
  IndexRoot root_;
  std::optional<SegmentBuilder> segment_;
  KnownEntries known_;
  /// The hashes of the names in the index's list.
  boost::unordered_flat_set<std::size_t> listed_;
  /// The hashes of the directory's keys.
  boost::unordered_flat_set<std::size_t> directory_;
  /// For the current era, a sum over the hashes of each segment's rows.
  std::map<std::int64_t, std::size_t> sums_;
  bool is_unusable_ = false;
  std::optional<Position> first_difference_;
};

}  // namespace partylog
