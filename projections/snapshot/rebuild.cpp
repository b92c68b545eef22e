#include "projections/snapshot/rebuild.hpp"

#include <sstream>

#include <fmt/format.h>

#include "log/store/read_ahead.hpp"
#include "projections/prefetch.hpp"
#include "projections/receipts/receipts.hpp"
#include "projections/snapshot/capture.hpp"
#include "projections/state/evolve.hpp"
#include "projections/state/invariants.hpp"

namespace partylog {
namespace {

constexpr std::string_view snapshot_prefix = "snapshot-";

std::string name_of(const SnapshotHeader& header) {
  const auto part = [](Time time) { return fmt::format("-{}", time.time_since_epoch().count()); };
  return fmt::format("{}{:015}{}{}", snapshot_prefix, number(header.head.position),
                     part(header.time), header.retries_end ? part(*header.retries_end) : "");
}

bool is_within(const SnapshotFile& file, const Bound& bound) {
  return file.position <= bound.position && file.time <= bound.time &&
         file.retries_end <= bound.retries_end;
}

/// Also leaves out the snapshots with a commit that can still be retried at `bound`.
Bound before_window(const Log& log, const Bound& bound) {
  return {bound.position, bound.time, time_near(log, std::min(bound.position, known_end(log)))};
}

/// Empty if it is damaged or of another log.
std::optional<Projection> load_snapshot(Log& log, const SnapshotFile& file) {
  try {
    Projection projection = decode_snapshot(log.derived().get(file.name));
    const bool as_named = name_of(header_of(*projection.state, projection.head)) == file.name;
    if (as_named && contains_head(log, projection.head)) return projection;
    return std::nullopt;
  } catch (const Undecodable&) {
    return std::nullopt;
  }
}

}  // namespace

Projection beginning_of(const Log& log) {
  const Base base = base_of(log);
  if (base.snapshot.empty()) return {};
  try {
    Projection projection = decode_snapshot(base.snapshot);
    if (projection.head != base.head) throw Undecodable("it is of another log");
    return projection;
  } catch (const Undecodable& error) {
    throw DamageError(base.head.position,
                      fmt::format("the base cannot be read ({})", error.what()));
  }
}

Projection nearest_to(Log& log, const Bound& bound) {
  try {
    if (auto projection = latest_snapshot(log, bound)) return *std::move(projection);
  } catch (const Outage&) {
    throw;
  } catch (const StoreError&) {
    return beginning_of(log);  // Replaying the commits gives the same state.
  }
  return beginning_of(log);
}

std::optional<Projection> latest_snapshot(Log& log, const Bound& bound) {
  const std::vector<SnapshotFile> files = snapshots_of(log);
  for (auto file = files.rbegin(); file != files.rend(); ++file) {
    if (!is_within(*file, bound)) continue;
    if (auto projection = load_snapshot(log, *file)) return projection;
  }
  return std::nullopt;
}

Projection nearest_with_receipts(Log& log, const Bound& bound) {
  Projection projection = nearest_to(log, before_window(log, bound));
  projection.receipts = std::make_shared<Receipts>(projection.state);
  return projection;
}

void advance(Projection& projection, const Commit& commit, const Head& head) {
  evolve(*projection.state, commit);
  check_invariants(*projection.state, commit);
  if (projection.receipts) projection.receipts->observe(commit);
  projection.head = head;
}

void fold(Projection& projection, Log& log, const Bound& bound,
          const std::function<void(const Commit&)>& before_each, std::launch reading) {
  ReadAhead reader{log, projection.head, bound.position, reading};
  Prefetcher prefetcher;
  for (std::span<const ChainedCommit> group; !(group = reader.next(Prefetcher::group)).empty();) {
    for (const ChainedCommit& read : group) prefetcher.add(read.commit.request);
    prefetcher.run(*projection.state, projection.receipts.get());
    for (const auto& [commit, head] : group) {
      if (commit.at > bound.time) return;
      if (before_each) before_each(commit);
      try {
        advance(projection, commit, head);
      } catch (const DamageError&) {
        // The commit is half folded in, and only starting over undoes that.
        const Bound sound{commit.position - 1};
        projection = nearest_to(log, sound);
        fold(projection, log, sound);
        throw;
      }
    }
  }
}

std::optional<SnapshotFile> snapshot_named(const std::string& name) {
  if (!name.starts_with(snapshot_prefix)) return std::nullopt;
  std::int64_t position = 0;
  char separator = 0;
  std::int64_t time = 0;
  std::istringstream parts{name.substr(snapshot_prefix.size())};
  if (!(parts >> position >> separator >> time)) return std::nullopt;
  SnapshotFile file{name, Position{position}, Time{Duration{time}}, {}};
  if (parts >> separator >> time) file.retries_end = Time{Duration{time}};
  return file;
}

std::vector<SnapshotFile> snapshots_of(Log& log) {
  std::vector<SnapshotFile> files;
  for (const std::string& name : log.derived().names()) {
    if (auto file = snapshot_named(name)) files.push_back(*std::move(file));
  }
  return files;
}

std::optional<SnapshotPages> open_snapshot(Log& log, const SnapshotFile& file) try {
  SnapshotPages pages{
      [&log, name = file.name](ByteRange range) { return log.derived().get_part(name, range); }};
  if (name_of(pages.header()) != file.name || !contains_head(log, pages.header().head))
    return std::nullopt;
  return pages;
} catch (const Undecodable&) {
  return std::nullopt;
}

void save_snapshot(Log& log, const Projection& projection, std::string_view prefix) {
  log.derived().put(std::string{prefix} + name_of(header_of(*projection.state, projection.head)),
                    encode_snapshot(projection));
}

void save_snapshot(Log& log, Capture& capture) {
  const Head head = head_at(log, capture.header().head.position);
  log.derived().put(name_of(capture.header()), encode_snapshot(capture, head));
}

}  // namespace partylog
