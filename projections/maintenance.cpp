#include "projections/maintenance.hpp"

#include "log/codec/encoding.hpp"
#include "projections/receipts/receipts.hpp"

namespace partylog {
namespace {

/// Gives the state a receipt for each commit after `start`, up to its own position, that can still
/// be retried at `now`. `projection` must have been folded from `start`.
void keep_receipts(Log& log, const Head& start, Projection& projection, Time now) {
  State& state = *projection.state;
  std::erase_if(state.pruned_receipts, [&](const Receipt& kept) { return kept.until <= now; });
  // From here on the state holds all the receipts that matter.
  if (std::exchange(state.retries_end, std::nullopt) <= now) return;
  for (CommitReader reader{log, start};
       reader.head().position < state.position && reader.advance();) {
    const Commit& commit = reader.commit();
    if (commit.retry_until <= now) continue;
    const Request& request = commit.request;
    Receipt receipt = projection.receipts->find(request.actor, request.request_id, now).value();
    receipt.fingerprint = fingerprint(request);
    receipt.is_pruned = true;
    state.pruned_receipts.push_back(std::move(receipt));
  }
  std::ranges::stable_sort(state.pruned_receipts, {}, &Receipt::until);
}

}  // namespace

Position last_snapshot(Log& log, Position last) {
  std::vector<SnapshotFile> files = snapshots_of(log);
  std::erase_if(files, [&](const SnapshotFile& file) { return file.position > last; });
  return files.empty() ? base_of(log).head.position : files.back().position;
}

void fill_in_snapshots(Log& log, Position last, const MaintenancePlan& plan,
                       const std::stop_token& stop) {
  if (last < Position{plan.snapshot_commits}) return;
  Projection projection = nearest_to(log, {last});
  while (!stop.stop_requested()) {
    const Position due = projection.head.position + plan.distance_after(*projection.state);
    if (due > last) return;
    fold(projection, log, {due}, {}, std::launch::deferred);
    save_snapshot(log, projection);
  }
}

void leave_snapshot(Log& log, const Projection& end, const MaintenancePlan& plan) {
  const Position last = end.head.position;
  if (last > last_snapshot(log, last) + plan.distance_after(*end.state) / 8)
    save_snapshot(log, end);
}

Projection fold_for_base(Log& log, const Bound& bound, Time now) {
  Projection projection = nearest_to(log, {bound.position, bound.time, now});
  projection.receipts = std::make_shared<Receipts>(*projection.state);
  const Head start = projection.head;
  fold(projection, log, bound);
  keep_receipts(log, start, projection, std::max(now, projection.state->time));
  return projection;
}

Position prune_log(Log& log, Time before, Position last) {
  const Projection projection =
      fold_for_base(log, {last - 1, before - Duration{1}}, time_near(log, last));
  const Position end = projection.head.position;
  if (end == base_of(log).head.position) return end;

  // Remove the derived data first, since it holds what the pruned commits said about players.
  trim_index(log, end);
  for (const SnapshotFile& file : snapshots_of(log)) {
    if (file.position <= end) log.derived().remove(file.name);
  }
  log.prune(as_base(projection));
  return end;
}

}  // namespace partylog
