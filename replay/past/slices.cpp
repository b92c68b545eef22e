#include "replay/past/slices.hpp"

#include <bit>

namespace partylog {
namespace {

// What the steps cost, in commits decoded.
constexpr std::int64_t page_cost = 200;
constexpr std::int64_t state_cost = 50;

}  // namespace

Slices::Slices(CommitCache& commits, std::int64_t credit)
    : commits_(commits), snapshots_(snapshots_of(log_)), credit_(credit + commits.work()) {}

std::shared_ptr<State> Slices::go_to(Position position) {
  if (position < base_) throw Pruned{};
  constexpr std::size_t most_slices = 1000;
  if (slices_.size() > most_slices) slices_.clear();
  origin_ = &origin_for(position);

  const SnapshotHeader& stored = origin_->header;
  // This is what a whole state would cost: a fold, from a snapshot if that is nearer.
  const Position start = stored.head.position;
  if (start > position_ || position < position_)
    credit_ += page_cost * std::ssize(stored.record_pages);
  const Position before = std::exchange(position_, position);
  credit_ += number(position) - number(position < before ? start : std::max(start, before));

  const State& shared = of(HostChange{});
  std::shared_ptr<State> state = blank_projection(stored).state;
  if (position > start) {
    const auto [at, generation, format] = commits_.stamp_at(position);
    state->log = shared.log;
    state->parent = shared.parent;
    state->position = position;
    state->time = at;
    state->generation = generation;
    state->format = format;
  }
  state->rules = shared.rules;
  state->erasures = shared.erasures;
  state->has_erased = shared.has_erased;
  // So that a decision on it makes no id that one of its records has.
  for_each_field(state->last, []<class Id>(auto /*name*/, Id& id) { id = Id{INT64_MAX / 2}; });
  spend(state_cost);
  return state;
}

std::vector<Mention> Slices::owners_of(const Mention& id) {
  std::vector<Mention> owners;
  const auto add = [&](const auto& owner) { owners.emplace_back(owner); };
  // What was made before the snapshot, and is not in it, has ended.
  const std::vector<Record> records =
      origin_->pages ? origin_->pages->records_with(id) : std::vector<Record>{};
  spend(page_cost);
  for_each_of<PlayerId, PartyId>(records, add);
  if (!records.empty()) return owners;
  // Refused attempts to use a code may come before its creation.
  const CommitRange since{origin_->header.head.position, position_};
  commits_.for_each_with(id, since, Commits::with_events, [&](const auto& commit) {
    if (!commit->refusal) for_each_of<PlayerId, PartyId>(commit->events, add);
    return commit->refusal.has_value();
  });
  return owners;
}

LastIds Slices::last_ids() {
  LastIds last;
  for_each_of<Globals>(origin_->shared, [&](const Globals& globals) { last = globals.last; });
  const CommitRange since{origin_->header.head.position, position_};
  const auto making_of = [&](const Mention& id) {
    return commits_.first_with(std::span{&id, 1}, since, Commits::with_events);
  };
  // A commit makes at most one of each of these.
  const auto most = static_cast<std::uint64_t>(number(since.last) - number(since.after));
  for_each_of<PartyId, InviteId, CodeId, EntryId>(last, [&](auto& id) {
    if (!making_of(id + 1)) return;
    for (auto step = static_cast<std::int64_t>(std::bit_floor(most)); step > 0; step /= 2) {
      if (making_of(id + step)) id = id + step;
    }
  });
  if (const auto queued = making_of(last.entry))
    for_each_of<TicketId>(*queued, [&](TicketId id) { last.ticket = std::max(last.ticket, id); });
  return last;
}

Slices::Origin Slices::origin_from(SnapshotPages pages) {
  std::vector<Record> shared = pages.records_with(HostChange{});
  return {pages.header(), std::move(pages), std::move(shared)};
}

Slices::Origin& Slices::origin_for(Position position) {
  const auto later = std::ranges::upper_bound(snapshots_, position, {}, &SnapshotFile::position);
  if (later != snapshots_.begin()) {
    if (const SnapshotFile& nearest = *std::prev(later); tried_ != &nearest) {
      std::optional<SnapshotPages> pages = open_snapshot(log_, nearest);
      snapshot_.reset();
      if (pages && pages->has_postings()) snapshot_ = origin_from(*std::move(pages));
      tried_ = &nearest;
    }
    if (snapshot_) return *snapshot_;
  }
  if (!beginning_ && base_ == Position{}) beginning_.emplace();
  if (!beginning_) {
    const auto base = std::make_shared<const Base>(base_of(log_));
    if (base->head.position != base_) throw Pruned{};
    SnapshotPages pages{[base](ByteRange range) { return range.of(base->snapshot); }};
    if (pages.header().head != base->head || !pages.has_postings()) throw NeedsWholeState{};
    beginning_ = origin_from(std::move(pages));
  }
  return *beginning_;
}

const State& Slices::of(const Mention& subject, Position position) {
  // It is out of the map while it changes, so that a failure leaves none that is half folded.
  auto kept = slices_.extract(subject);
  const Position first = origin_->header.head.position;
  const bool can_go_on = kept && first <= kept.mapped().passed && kept.mapped().passed <= position;
  Followed followed = can_go_on ? std::move(kept.mapped()) : Followed{start(subject), first};
  auto& [slice, passed] = followed;
  while (passed < position) {
    // No mention finds the commit that starts a log.
    const std::shared_ptr<const Commit> commit =
        passed == Position{}
            ? commits_.at(Position{1})
            : commits_.first_with(slice.watched(), {passed, position}, Commits::with_events);
    if (commit) {
      slice.fold(*commit, [&](const PlayerId& player) -> const Player& {
        return of(player, commit->position - 1).player(player);
      });
    }
    passed = commit ? commit->position : position;
    spend(2 + static_cast<std::int64_t>(slice.state().players.size()));
  }
  return slices_.emplace(subject, std::move(followed)).first->second.slice.state();
}

StateSlice Slices::start(const Mention& subject) {
  std::vector<Record> records = origin_->shared;
  if (origin_->pages && !std::holds_alternative<HostChange>(subject)) {
    std::ranges::move(origin_->pages->records_with(subject), std::back_inserter(records));
    spend(2 * page_cost);
  }
  spend(state_cost);
  return {subject, origin_->header, std::move(records)};
}

void Slices::spend(std::int64_t work) {
  credit_ -= work;
  if (credit_ < commits_.work()) throw NeedsWholeState{};
}

bool try_slices(const std::function<void()>& use) try {
  use();
  return true;
} catch (const Outage&) {
  throw;
} catch (const Overtaken&) {
  throw;
} catch (const StoreError&) {
  return false;
} catch (const Undecodable&) {
  return false;
} catch (const NeedsWholeState&) {
  return false;
}

}  // namespace partylog
