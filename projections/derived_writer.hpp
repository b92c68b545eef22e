#pragma once

#include <optional>
#include <string_view>

#include "projections/index/index_writer.hpp"
#include "projections/maintenance.hpp"

namespace partylog {

/// Makes the snapshots and the index of commits as somebody folds them, so that they are read once.
/// Its calls throw as `IndexWriter`'s do.
class DerivedWriter {
 public:
  /// The references must outlive it. `now` is the time at the log's end, and `prefix` is that of
  /// `save_snapshot`.
  DerivedWriter(Log& log, const Projection& projection, const MaintenancePlan& plan, Time now,
                StoreNumber index = {}, std::string_view prefix = {});

  /// Call it before each commit is folded into the projection.
  void add(const Commit& commit);
  /// Stores what is due. Call it after the last commit.
  void flush();

 private:
  Log& log_;
  const Projection& projection_;
  const MaintenancePlan& plan_;
  Time now_;
  std::string_view prefix_;
  std::optional<IndexWriter> index_;
  SegmentBuilder segment_{plan_.index, projection_.head.position};
  Position last_snapshot_ = projection_.head.position;
};

}  // namespace partylog
