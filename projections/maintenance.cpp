#include "projections/maintenance.hpp"

#include "log/codec/encoding.hpp"
#include "projections/erasure/eraser.hpp"
#include "projections/receipts/receipts.hpp"
#include "projections/state/party_change.hpp"

namespace partylog {
namespace {

void erase_from(std::deque<Receipt>& receipts, const Forget& forget, Log& log, Position last) {
  const PersonalText personal{forget.players, log, last};
  Eraser eraser{personal};
  for (Receipt& receipt : receipts) {
    Record record{std::move(receipt)};
    eraser.edit(record);
    receipt = std::get<Receipt>(std::move(record.content));
  }
}

/// Keeps only what `earlier`'s party differs by from that of `later`, if `later` will outlast it.
void store_as_change(Receipt& earlier, const Receipt& later) {
  if (earlier.until > later.until) return;
  auto [party, left] = change_between(*later.party, *earlier.party);
  earlier.party = std::make_shared<Party>(std::move(party));
  earlier.left = std::move(left);
  earlier.changed_from = later.position;
}

/// Gives the state a receipt for each commit after `start`, up to its own position, that can still
/// be retried at `now`. `projection` must have been folded from `start`, where it had `earlier`.
void keep_receipts(Log& log, const Head& start, std::deque<Receipt> earlier,
                   const Projection& projection, Time now) {
  State& state = *projection.state;
  state.pruned_receipts = std::move(earlier);
  std::erase_if(state.pruned_receipts, [&](const Receipt& kept) { return kept.until <= now; });
  if (state.retries_end <= now) return;
  std::map<PartyId, Receipt*> latest;
  for (CommitReader reader{log, start};
       reader.head().position < state.position && reader.advance();) {
    const Commit& commit = reader.commit();
    // This prune takes the place of a rewrite that has not been done.
    const auto* plan = std::get_if<Forget>(&commit.request.command);
    if (plan != nullptr && !plan->key.empty())
      erase_from(state.pruned_receipts, *plan, log, commit.position);
    if (commit.retry_until <= now) continue;
    const Request& request = commit.request;
    const Receipts& receipts = *projection.receipts;
    const FirstAttempt first = receipts.find(request.actor, request.request_id, now).value();
    state.pruned_receipts.push_back({request.actor, request.request_id, fingerprint(request),
                                     commit.retry_until.value(), first.position, first.at,
                                     first.made, receipts.party_of(first), true,
                                     static_cast<int>(request.command.index())});
    if (Receipt& added = state.pruned_receipts.back(); added.party) {
      if (Receipt* before = std::exchange(latest[added.party->id], &added))
        store_as_change(*before, added);
    }
  }
  std::ranges::stable_sort(state.pruned_receipts, {}, &Receipt::until);
}

}  // namespace

Position last_snapshot(Log& log, Position last) {
  std::vector<SnapshotFile> files = snapshots_of(log);
  std::erase_if(files, [&](const SnapshotFile& file) { return file.position > last; });
  return files.empty() ? base_of(log).head.position : files.back().position;
}

void fill_in_snapshots(Log& log, Position last, const MaintenancePlan& plan, const Job& job) {
  if (last < Position{plan.snapshot_commits}) return;
  const Time now = time_near(log, last);
  Projection projection = nearest_to(log, {last});
  const auto report = [&](const Commit& commit) { job.reached(commit.position, last); };
  for (Position saved = projection.head.position;;) {
    const State& state = *projection.state;
    const Position next = state.position + plan.distance_after(state);
    if (next > last) return;
    fold(projection, log, {next}, report, std::launch::deferred);
    if (state.time < now - MaintenancePlan::recent &&
        next < saved + plan.distance_at(state, state.time, now))
      continue;
    save_snapshot(log, projection);
    saved = next;
  }
}

void thin_snapshots(Log& log, Time old, std::int64_t distance) {
  for (std::optional<Position> kept; const SnapshotFile& file : snapshots_of(log)) {
    if (file.time >= old) return;
    if (kept && file.position < *kept + distance) {
      log.derived().remove(file.name);
    } else {
      kept = file.position;
    }
  }
}

void remove_snapshots_through(Log& log, Position last) {
  for (const SnapshotFile& file : snapshots_of(log)) {
    if (file.position <= last) log.derived().remove(file.name);
  }
}

void leave_snapshot(Log& log, const Projection& end, const MaintenancePlan& plan) {
  const Position last = end.head.position;
  if (last > last_snapshot(log, last) + plan.distance_after(*end.state) / 8)
    save_snapshot(log, end);
}

Projection fold_for_base(Log& log, const Bound& bound, Time now, const Job& job) {
  Projection projection = nearest_to(log, {bound.position, bound.time, now});
  projection.receipts = std::make_shared<Receipts>(projection.state);
  const Head start = projection.head;
  std::deque<Receipt> earlier = projection.state->pruned_receipts;
  const auto report = [&](const Commit& commit) { job.reached(commit.position, bound.position); };
  fold(projection, log, bound, report, std::launch::deferred);
  keep_receipts(log, start, std::move(earlier), projection, std::max(now, projection.state->time));
  projection.receipts.reset();
  return projection;
}

std::optional<Base> base_before(Log& log, Time before, Position last, const Job& job) {
  const Position first = base_of(log).head.position + 1;
  if (first >= last || time_near(log, first) >= before) return std::nullopt;
  return as_base(fold_for_base(log, {last - 1, before - Duration{1}}, time_near(log, last), job));
}

}  // namespace partylog
