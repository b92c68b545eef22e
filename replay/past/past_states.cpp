#include "replay/past/past_states.hpp"

#include <numeric>

#include "projections/state/target.hpp"

namespace partylog {
namespace {

std::vector<SnapshotFile> usable_snapshots(Log& log) try {
  return snapshots_of(log);
} catch (const Outage&) {
  throw;
} catch (const StoreError&) {
  return {};
}

}  // namespace

PastStates::Excerpt PastStates::after(Position position, const Subjects& subjects) {
  Excerpt state;
  can_slice_ = can_slice_ && try_slices([&] {
                 if (!slices_) slices_.emplace(commits_);
                 state = excerpt(*slices_, position, subjects);
               });
  if (can_slice_) return state;
  slices_.reset();
  return whole(position);
}

PastStates::Excerpt PastStates::before(const Commit& commit, Subjects others) {
  // Such a refusal does not name the party that it was aimed at.
  if (commit.refusal && commit.format == 1) return whole(commit.position - 1);
  others.commit = &commit;
  return after(commit.position - 1, others);
}

std::optional<PartyId> PastStates::party_of_refusal(const Commit& commit) {
  if (!commit.refusal || commit.format > 1) return commit.party;
  return Target{*before(commit), commit.request}.party_id();
}

PastStates::Excerpt PastStates::whole(Position position) {
  // Up to this many commits, setting up a fold costs more than it saves.
  constexpr std::int64_t short_step = 4096;
  skip_by_snapshot(position);
  if (projection_->head.position > position) throw Pruned{};
  if (projection_->head.position + short_step < position) {
    reader_.reset();
    fold(*projection_, log_, {position});
  }
  while (projection_->head.position < position) {
    if (!reader_) reader_.emplace(log_, projection_->head);
    if (!reader_->advance()) break;
    advance(*projection_, reader_->commit(), reader_->head());
  }
  return projection_->state;
}

void PastStates::skip_by_snapshot(Position position) {
  if (projection_ && projection_->head.position <= position) {
    if (!snapshots_) snapshots_ = usable_snapshots(log_);
    const auto later = std::ranges::upper_bound(*snapshots_, position, {}, &SnapshotFile::position);
    if (later == snapshots_->begin() || std::prev(later)->position <= projection_->head.position)
      return;
  }
  reader_.reset();
  projection_ = nearest_to(log_, {position});
}

Position position_at(Log& log, Time time) {
  constexpr std::int64_t few = 512;
  Position reached = base_head_of(log).position;
  Position beyond = known_end(log);
  // The end comes first, since it is the usual answer.
  for (Position middle = beyond - 1; reached + few < beyond;
       middle = Position{std::midpoint(number(reached), number(beyond))}) {
    const Time then = time_near(log, middle);
    (then != Time::min() && then <= time ? reached : beyond) = middle;
  }
  CommitReader reader = CommitReader::starting_after(log, reached);
  for (const Commit* next = nullptr; (next = reader.next()) != nullptr && next->at <= time;)
    reached = next->position;
  return reached;
}

}  // namespace partylog
