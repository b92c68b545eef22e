#include "replay/history/search.hpp"

#include <fmt/format.h>

#include <partylog/replay/past.hpp>

#include "engine/validation.hpp"
#include "projections/snapshot/rebuild.hpp"
#include "replay/history/mentions.hpp"

namespace partylog {
namespace {

void check_can_resume(Log& log, Position after, Position base) {
  if (after < base) {
    throw InputError(fmt::format("the log has been pruned: the commits from {} to {} are gone",
                                 number(after + 1), number(base)));
  }
  if (const Position last = extent_of(log).last; after > last) {
    throw InputError(
        fmt::format("there is no position {}: the log ends at {}", number(after), number(last)));
  }
}

/// The party of `player` just after `position`.
std::optional<PartyId> party_at(Log& log, Index& index, const PlayerId& player, Position base,
                                Position position) {
  const auto moves_them = [&](const Event& event) {
    return removes(event, player) || party_after(event, player, {}).has_value();
  };
  Mentions mentions{log, index, player, base};
  const Commit* last = mentions.last_before(position + 1, [&](const Commit& commit) {
    return std::ranges::any_of(commit.events, moves_them);
  });
  std::optional<PartyId> party;
  if (last != nullptr) {
    for (const Event& event : last->events) party = party_after(event, player, party);
  } else if (const Projection first = beginning_of(log);
             first.state->player(player).party != nullptr) {
    party = first.state->player(player).party->id;
  }
  return party;
}

}  // namespace

Search::Search(Log& log, std::shared_ptr<Index> index, Filter filter)
    : log_(log), index_(std::move(index)), filter_(std::move(filter)) {
  if (filter_.player) validate_player("the player", *filter_.player);
  const Position base = base_of(log).head.position;
  if (filter_.after) check_can_resume(log, *filter_.after, base);
  passed_ =
      std::max(filter_.after.value_or(base), filter_.since ? index_->before(*filter_.since) : base);
  if (filter_.until) end_ = index_->past(*filter_.until).value_or(end_);
  if (filter_.player) party_of_player_ = party_at(log, *index_, *filter_.player, base, passed_);
}

const Commit* Search::next() {
  if (was_at_end_) log_.catch_up();
  was_at_end_ = false;
  while (!is_over_) {
    const Commit* commit = read_next();
    if (commit == nullptr) break;
    is_over_ = filter_.until && commit->at > *filter_.until;
    if (!is_over_ && follow_player(*commit) && keeps(*commit)) return commit;
  }
  was_at_end_ = true;
  return nullptr;
}

const Commit* Search::read_next() {
  if (passed_ >= candidates_end_) {
    const CommitRange candidates = next_candidates();
    is_over_ = candidates.empty();
    if (is_over_) return nullptr;
    passed_ = candidates.after;
    candidates_end_ = candidates.last;
  }
  try {
    if (!reader_) reader_.emplace(CommitReader::starting_after(log_, passed_));
    reader_->skip_to(passed_);
    const Commit* commit = reader_->next();
    passed_ = reader_->head().position;
    return commit;
  } catch (const Rewritten&) {
    reader_.reset();
    return read_next();
  }
}

CommitRange Search::next_candidates() {
  const CommitRange rest{passed_, end_};
  if (!filter_.player) return filter_.party ? index_->first_with(*filter_.party, rest) : rest;
  const CommitRange own = index_->first_with(*filter_.player, rest);
  if (!party_of_player_) return own;
  // The player's party changes only in their own commits.
  const CommitRange earlier =
      index_->first_with(*party_of_player_, {passed_, own.empty() ? end_ : own.after});
  return earlier.empty() ? own : earlier;
}

bool Search::keeps(const Commit& commit) const {
  return (!filter_.since || commit.at >= *filter_.since) && (!filter_.refused || commit.refusal) &&
         (!filter_.party || names(commit, *filter_.party));
}

bool Search::follow_player(const Commit& commit) {
  if (!filter_.player) return true;
  if (!names(commit, *filter_.player)) {
    return party_of_player_ &&
           std::ranges::count(commit.events, party_of_player_, &Event::party) > 0;
  }
  for (const Event& event : commit.events)
    party_of_player_ = party_after(event, *filter_.player, party_of_player_);
  return true;
}

std::optional<PartyId> party_after(const Event& event, const PlayerId& player,
                                   std::optional<PartyId> party) {
  const PlayerId* arrival = arrival_by(event);
  if (arrival != nullptr && *arrival == player) return event.party;
  return removes(event, player) ? std::nullopt : party;
}

}  // namespace partylog
