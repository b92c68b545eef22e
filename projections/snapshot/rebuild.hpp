#pragma once

#include <functional>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "log/store/commit_reader.hpp"
#include "projections/snapshot/snapshot.hpp"

namespace partylog {

/// How far into a log to go. The default is all the way.
struct Bound {
  Position position{INT64_MAX};
  Time time = Time::max();
  /// A snapshot is within the bound only if none of its commits can be retried at this time.
  Time retries_end = Time::max();
};

/// The state where the log's commits begin: empty, unless it was pruned. Throws `DamageError`.
Projection beginning_of(const Log& log);

/// The latest snapshot within `bound` that is undamaged and belongs to this log. Throws
/// `StoreError`.
std::optional<Projection> latest_snapshot(Log& log, const Bound& bound);

/// As `latest_snapshot`, but falls back to the log's beginning if there is none or it cannot be
/// read.
Projection nearest_to(Log& log, const Bound& bound = {});

/// As `nearest_to`, but with `receipts`, and so early that folding up to `bound.position` gives
/// them every request id that can still be retried then.
Projection nearest_with_receipts(Log& log, const Bound& bound = {});

/// Folds in one commit, which leads to `head`. Throws `DamageError`, after which `projection` is of
/// no further use.
void advance(Projection& projection, const Commit& commit, const Head& head);

/// Folds in the commits within `bound`. If that throws a `DamageError`, `projection` holds all that
/// came before the damage. `std::launch::deferred` keeps the reading on the caller's thread.
void fold(Projection& projection, Log& log, const Bound& bound = {},
          const std::function<void(const Commit&)>& before_each = {},
          std::launch reading = std::launch::async);

/// A snapshot in a log's derived data. All of this comes from its name alone.
struct SnapshotFile {
  std::string name;
  Position position;
  Time time;
  Deadline retries_end;
};

/// Empty if it is no snapshot's name.
std::optional<SnapshotFile> snapshot_named(const std::string& name);

/// Oldest first.
std::vector<SnapshotFile> snapshots_of(Log& log);

/// Empty if its header is damaged or of another log. `log` must outlive it. Throws `StoreError`.
std::optional<SnapshotPages> open_snapshot(Log& log, const SnapshotFile& file);

/// With a `prefix` to its name, it is not used.
void save_snapshot(Log& log, const Projection& projection, std::string_view prefix = {});
/// The log must be durable up to the capture's position.
void save_snapshot(Log& log, Capture& capture);

}  // namespace partylog
