#pragma once

#include <memory>
#include <span>

#include "projections/index/segment.hpp"
#include "projections/job.hpp"

namespace partylog {

/// Keeps an index in one of a log's sorted stores. Its calls throw `StoreError`, or `Undecodable`
/// if the store is damaged. After that it is of no further use.
class IndexWriter {
 public:
  /// Opens the log's index, and starts it anew if it is damaged or of another log. `log` must
  /// outlive the writer.
  IndexWriter(Log& log, const IndexShape& shape);
  /// Starts a new one in `store`, for the commits after `base`.
  IndexWriter(Log& log, const IndexShape& shape, StoreNumber store, const Head& base);

  StoreNumber store() const { return number_; }
  Position end() const { return root_.head.position; }

  /// `segment` is the next, and is complete. `head` is the log's head after it.
  void add(const SegmentBuilder& segment, const Head& head);

  /// Adds the whole segments that are missing up to `last`. It reads the log only for those that
  /// are not among the ones `built` already. Throws `DamageError` and `Interrupted`.
  void extend(Position last, std::span<const SegmentBuilder> built = {}, const Job& job = {});

  /// Forgets what only the commits up to `base` mention.
  void trim(const Head& base);

 private:
  void start_anew(const Head& base);
  void trim_directory(const Head& base);
  void list_names_anew();
  /// The end of the last covered block that may have `mention`, if there is one.
  std::optional<Position> last_seen(const Mention& mention, const Head& base);

  Log& log_;
  StoreNumber number_;
  std::unique_ptr<SortedStore> store_;
  IndexRoot root_;
  KnownEntries known_;
};

}  // namespace partylog
